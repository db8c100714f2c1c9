/** The folders of src/, top to bottom. One may import those in later rows, and none beside or above it. */
const LAYERS = [
  ['main\\.ts'],
  ['cli'],
  ['server'],
  ['tools'],
  ['flows'],
  ['profiles'],
  ['browser', 'desktop'],
  ['steps', 'perception', 'injected'],
  ['app'],
  ['policy'],
  ['elements'],
  ['core'],
];

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((folder) => ({
    name: 'imports-run-downwards',
    severity: 'error',
    from: { path: `^src/${folder}` },
    to: {
      path: `^src/(${LAYERS.slice(0, index + 1)
        .flat()
        .join('|')})`,
      pathNot: `^src/${folder}`,
    },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    { name: 'no-circle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'every-folder-has-a-layer',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: `^src/(${LAYERS.flat().join('|')})` },
    },
    {
      name: 'only-the-server-knows-mcp',
      severity: 'error',
      from: { pathNot: '^src/server/' },
      to: { path: '@modelcontextprotocol/' },
    },
    {
      name: 'page-code-needs-only-elements-and-core',
      severity: 'error',
      from: { path: '^src/injected/' },
      to: { path: '^src/', pathNot: '^src/(injected|elements|core)/' },
    },
    {
      name: 'at-spi-needs-no-display-server',
      severity: 'error',
      from: { path: '^src/desktop/platform/atspi/' },
      to: { path: '^src/desktop/platform/(x11|wayland)/' },
    },
  ],
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    skipAnalysisNotInRules: true,
  },
};
