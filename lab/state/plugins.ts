let addresses: Promise<string[]> | undefined;

async function fetchPlugins(): Promise<string[]> {
  const paths: string[] = await fetch("plugins.json").then(
    (response) => (response.ok ? response.json() : []),
    () => [],
  );
  return paths.map((path) => new URL(path, location.href).href);
}

/** Only the server can name plugins. An address never can, since a plugin is code. */
export function pluginAddresses(): Promise<string[]> {
  addresses ??= fetchPlugins();
  return addresses;
}
