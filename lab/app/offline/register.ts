/** The page's side of the service worker. Without one, the Lab still works, on one thread. */
const RELOADED = "worldfork.reloaded";
const REGISTER_TIMEOUT_MS = 3000;
/** The rest of the Lab is fetched once the first picture has had the network to itself. */
const STORE_DELAY_MS = 2000;

const delay = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms));

async function register(): Promise<ServiceWorkerRegistration | undefined> {
  try {
    const { serviceWorker } = navigator;
    return (await serviceWorker.register("service-worker.js")) && (await serviceWorker.ready);
  } catch {
    return undefined;
  }
}

const registered = register();

/**
 * Threads need two headers that a static host does not send. The service worker adds them, which
 * takes one reload. In that case this never resolves.
 */
export async function isolate(): Promise<void> {
  try {
    const hasTried = sessionStorage.getItem(RELOADED) !== null;
    sessionStorage.removeItem(RELOADED);
    if (crossOriginIsolated || hasTried) return;
    if (!(await Promise.race([registered, delay(REGISTER_TIMEOUT_MS)]))) return;
    sessionStorage.setItem(RELOADED, "");
  } catch {
    // Without storage to remember the attempt, the page could reload for ever.
    return;
  }
  location.reload();
  await new Promise(() => {});
}

export async function storeForOffline(): Promise<void> {
  await delay(STORE_DELAY_MS);
  (await registered)?.active?.postMessage("store");
}
