/** The flags that choose a cluster and a user. They mean the same as in kubectl. */
import { Option } from 'commander';

export function connectionOptions(): Option[] {
  return [
    new Option('--context <name>', 'the context of the kubeconfig'),
    new Option('--kubeconfig <file>', 'the kubeconfig (default: as kubectl finds it)'),
    new Option('--as <user>', 'the user or service account to impersonate'),
    new Option('--as-group <group>', 'a group to impersonate; can be repeated').argParser(
      (group, earlier: string[] = []) => [...earlier, group],
    ),
  ];
}

/** For the commands that can show several clusters. */
export function allContextsOption(): Option {
  const description = 'show every context of the kubeconfig; to show some, list them as --context a,b';
  return new Option('--all-contexts', description).conflicts('context');
}

/** The flags with a value that may come before the verb. */
export const LEADING_FLAG = /^(-n|--namespace|--context|--kubeconfig|--as|--as-group)$/;
