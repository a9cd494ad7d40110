import { useEffect, useState } from "preact/hooks";
import type { DrawStats } from "../../render/view.js";
import { running } from "../../state/run.js";
import { shownReadout, view } from "../../state/view.js";
import { figure } from "../../ui/format.js";

import "./status-bar.css";

const SAMPLE_MS = 500;

function useDrawStats(): (DrawStats & { fps: number }) | undefined {
  const [stats, setStats] = useState<DrawStats & { fps: number }>();
  const current = view.value;
  useEffect(() => {
    if (!current) return setStats(undefined);
    let last = { frames: current.stats().frames, at: performance.now() };
    const timer = setInterval(() => {
      const next = current.stats();
      const at = performance.now();
      setStats({ ...next, fps: (1000 * (next.frames - last.frames)) / (at - last.at) });
      last = { frames: next.frames, at };
    }, SAMPLE_MS);
    return () => clearInterval(timer);
  }, [current]);
  return stats;
}

function drawFigures(stats: DrawStats & { fps: number }): string[][] {
  const { fps, cpuMs, calls, triangles, segments, totalSegments } = stats;
  const capped = totalSegments > segments ? ` of ${figure(totalSegments)}` : "";
  return [
    ["FPS", figure(fps)],
    ["Submit", `${figure(cpuMs, 1)} ms`],
    ["Draws", figure(calls)],
    ["Triangles", figure(triangles)],
    ["Segments", figure(segments) + capped],
  ];
}

function Line({ figures }: { figures: string[][] }) {
  return (
    <dl>
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function StatusBar() {
  const stats = useDrawStats();
  const status = shownReadout.value?.status;
  const pace = running.value ? status?.pace : undefined;
  const figures = status && [
    ["Clock", status.clock === "real-time" ? "Real time" : "Reproducible"],
    ["Threads", figure(status.threads)],
    ["Frame", figure(status.frames)],
    ["Hash", status.hash],
    ...(pace === undefined ? [] : [["Pace", `${figure(pace, 2)}×`]]),
  ];
  return (
    <footer class="status-bar">
      {figures && <Line figures={figures} />}
      {stats && <Line figures={drawFigures(stats)} />}
    </footer>
  );
}
