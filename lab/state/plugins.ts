async function fetchList(name: string): Promise<string[]> {
  return fetch(name).then(
    (response) => (response.ok ? response.json() : []),
    () => [],
  );
}

let addresses: Promise<string[]> | undefined;

/** Only the server can name plugins. An address never can, since a plugin is code. */
export function pluginAddresses(): Promise<string[]> {
  addresses ??= fetchList("plugins.json").then((paths) =>
    paths.map((path) => new URL(path, location.href).href),
  );
  return addresses;
}

/** Where they lie on the server's disk. Of a static host's, only the names are known. */
export async function pluginFiles(): Promise<string[]> {
  const urls = await pluginAddresses();
  const files = urls.length > 0 ? await fetchList("plugin-files.json").catch(() => []) : [];
  return urls.map((url, at) => files[at] ?? decodeURIComponent(url.replace(/.*\//, "")));
}
