import { useEffect, useState } from "preact/hooks";
import type { DrawStats } from "../../render/view.js";
import { running } from "../../state/run.js";
import { showsDrawFigures } from "../../state/shell.js";
import { shownReadout, view } from "../../state/view.js";
import { figure } from "../../ui/format.js";
import { Figures, type Row } from "../../ui/section.js";

import "./status-bar.css";

const SAMPLE_MS = 500;

function useDrawStats(): (DrawStats & { fps: number }) | undefined {
  const [stats, setStats] = useState<DrawStats & { fps: number }>();
  const current = showsDrawFigures.value ? view.value : undefined;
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

function drawFigures(stats: DrawStats & { fps: number }): Row[] {
  const { fps, cpuMs, calls, triangles, segments, totalSegments } = stats;
  const capped = totalSegments > segments ? ` of ${figure(totalSegments)}` : "";
  return [
    { label: "FPS", value: figure(fps) },
    { label: "CPU time", value: `${figure(cpuMs, 1)} ms` },
    { label: "Draw calls", value: figure(calls) },
    { label: "Triangles", value: figure(triangles) },
    { label: "Segments", value: figure(segments) + capped },
  ];
}

export function StatusBar() {
  const stats = useDrawStats();
  const status = shownReadout.value?.status;
  const pace = running.value ? status?.pace : undefined;
  const rows = status && [
    { label: "Clock", value: status.clock === "real-time" ? "Real time" : "Reproducible" },
    { label: "Threads", value: figure(status.threads) },
    { label: "Frame", value: figure(status.frames) },
    { label: "Hash", value: status.hash },
    ...(pace === undefined ? [] : [{ label: "Pace", value: `${figure(pace, 2)}×` }]),
  ];
  return (
    <footer class="status-bar">
      {rows && <Figures bare rows={rows} />}
      {stats && <Figures bare rows={drawFigures(stats)} />}
    </footer>
  );
}
