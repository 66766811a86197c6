export const MIB = 2 ** 20;

/** Past any of these, input is refused before it can exhaust time or memory. */
export const LIMITS = {
  fileBytes: 400 * MIB,
  /** YAML that must be parsed at once: one document, or one item of a list. JSON has no such limit. */
  yamlPieceBytes: 16 * MIB,
  nesting: 100,
  /** How much longer a file may get when its aliases are written out. */
  aliasExpansionBytes: 32 * MIB,
  nodes: 50_000,
  /** Of all workloads together. */
  replicas: 500_000,
} as const;
