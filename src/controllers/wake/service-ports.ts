/** Which ports of a Service lead to the wake page. The page speaks plain HTTP/1.1, which would confuse any other client. */
import type { Backend, Service, ServicePort } from './watched.ts';

/** The usual ports of databases, caches and message brokers. */
const DATABASE_PORTS = [1433, 1521, 2379, 3306, 4222, 5432, 5672, 6379, 8123, 9042, 9092, 9200, 11211, 26257, 27017];
const TLS_PORTS = [443, 8443];

/** A port's name often starts with its protocol, as in `grpc-api`. */
const OTHER_NAME =
  /^(https|tls|grpc|h2c|http2|db|database|postgres|postgresql|mysql|mariadb|mongo|mongodb|redis|amqp|kafka)(-|$)/;
const HTTP_NAME = /^(http|web)(-|$)/;
const HTTP_PROTOCOL = /^(http|kubernetes\.io\/ws)$/i;

const saysHttp = ({ name = '', appProtocol }: ServicePort): boolean =>
  appProtocol ? HTTP_PROTOCOL.test(appProtocol) : HTTP_NAME.test(name);

function canBeHttp(servicePort: ServicePort): boolean {
  const { name = '', port, targetPort, protocol = 'TCP', appProtocol } = servicePort;
  if (protocol !== 'TCP' || DATABASE_PORTS.some((number) => number === port || number === targetPort)) return false;
  if (saysHttp(servicePort)) return true;
  // The Pod's port tells more than the Service's: a load balancer that ends TLS sends plain HTTP to the port 443.
  const isTls = TLS_PORTS.includes(typeof targetPort === 'number' ? targetPort : port);
  return !appProtocol && !isTls && !OTHER_NAME.test(name) && !OTHER_NAME.test(String(targetPort));
}

export function pagePortsOf(service: Service, backends: Backend[]): ServicePort[] {
  if (service.annotation === 'false') return [];
  const candidates = service.ports.filter(canBeHttp);
  const routed = backends.filter((backend) => backend.service === service.name).map(({ port }) => port);
  const isAnnotated = (port: ServicePort): boolean =>
    service.annotation === 'true' && (saysHttp(port) || !candidates.some(saysHttp));
  return candidates.filter(
    (each) => routed.includes(each.port) || (each.name && routed.includes(each.name)) || isAnnotated(each),
  );
}
