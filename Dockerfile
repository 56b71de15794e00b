ARG NODE_IMAGE=node:26-alpine

# What the image holds is plain JavaScript, so one native build serves every architecture, without emulation.
FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
COPY hooks hooks
RUN npm run build

FROM ${NODE_IMAGE} AS image
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/dist/bundles dist/bundles
COPY --from=build /app/dist/page dist/page
ENV NODE_ENV=production
# A number, because the kubelet cannot check a name against runAsNonRoot.
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["node", "/app/dist/bundles/start.cjs"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
