export const OLDEST_MINOR = 27;
export const NEWEST_MINOR = 34;

export interface KubernetesVersion {
  readonly minor: number;
  /** Infinite where no patch is given, which stands for the newest. */
  readonly patch: number;
}

/** Reads `1.34`, `v1.34.3` or a vendor's `v1.29.4-eks-036c24b`; undefined for anything else. */
export function parseVersion(text: string): KubernetesVersion | undefined {
  const match = /^v?1\.(\d+)(?:\.(\d+))?(?:[-+].*)?$/.exec(text.trim());
  return match ? { minor: Number(match[1]), patch: Number(match[2] ?? Infinity) } : undefined;
}

export function formatVersion({ minor, patch }: KubernetesVersion): string {
  return Number.isFinite(patch) ? `1.${minor}.${patch}` : `1.${minor}`;
}

export function isAtLeast(version: KubernetesVersion, minor: number, patch = 0): boolean {
  return version.minor > minor || (version.minor === minor && version.patch >= patch);
}
