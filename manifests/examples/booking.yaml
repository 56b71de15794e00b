# Books a room every weekday from 09:00 for two hours. Booking stands for any custom resource; enable its kind with
#   cronresource install --kinds Booking.example.com/v1:bookings:Namespaced
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: team-room
spec:
  schedule:
    cron: "0 9 * * 1-5"
    timeZone: Europe/London
    duration: 120
  retention:
    # The booking's own controller gets five minutes to see it finish.
    afterWindow: 5m
  template:
    state:
      apiVersion: example.com/v1
      kind: Booking
      spec:
        resource_name: room-4
        start_at: ${run.startTime}
        end_at: ${run.endTime}
