import "../../../ui/styles/theme.css";
import "../../../ui/styles/controls.css";
import "../../../ui/styles/surfaces.css";
import "./workshop.css";
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Segmented } from "../../../ui/segmented.js";
import { Panel } from "./panel.js";
import { camera, exhibit, exhibits, failure, lookFrom, mount } from "./state.js";

/** The Lab's address, if that is where this tab was opened from. */
const LAB = document.referrer.startsWith(new URL("./", location.href).href)
  ? document.referrer
  : undefined;

/** The Lab is still in its own tab, with its run. If this one may not close, the link is followed. */
function goBack(): void {
  if (LAB) window.close();
}

function Shelf() {
  const groups = [...new Set(exhibits.value.map(({ group }) => group))];
  return (
    <nav aria-label="Models">
      {groups.map((group) => (
        <div key={group}>
          <h2>{group}</h2>
          {exhibits.value
            .filter((each) => each.group === group)
            .map((each) => (
              <a key={each.id} href={`#${each.id}`} aria-current={each === exhibit.value}>
                {each.title}
              </a>
            ))}
        </div>
      ))}
    </nav>
  );
}

function Workshop() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => void mount(host.current as HTMLElement), []);
  return (
    <div class="workshop">
      <header class="row">
        <img src="icon.svg" alt="" width="22" height="22" />
        <h1>
          Worldfork <span>Workshop</span>
        </h1>
        <a href={LAB ?? "./"} onClick={goBack}>
          Back to the Lab
        </a>
      </header>
      <Shelf />
      <main>
        <div ref={host} />
        <h2>{exhibit.value?.title}</h2>
        {failure.value && <p role="alert">{failure.value}</p>}
        {camera.value && (
          <Segmented
            label="Camera angle"
            options={camera.value.presets}
            value={camera.value.preset}
            onChange={lookFrom}
          />
        )}
      </main>
      <aside aria-label="Controls">{exhibit.value && <Panel exhibit={exhibit.value} />}</aside>
    </div>
  );
}

render(<Workshop />, document.body);
