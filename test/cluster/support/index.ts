export { ApiClient, ApiError, type Json } from './api-client.ts';
export { type AuditEvent, isWrite, succeeded } from './audit-log.ts';
export { type Cluster, type ClusterOptions, startCluster } from './cluster.ts';
export { Daemon, freePort } from './daemon.ts';
export { openCrd, parseObjects } from './installation.ts';
export { METACONTROLLER_USER, REAL_METACONTROLLER } from './metacontroller.ts';
export { cronresourceCommand, ROOT, run } from './programs.ts';
export { sleep, until } from './until.ts';
