import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import { request, type Trace, type TraceStep } from "../backend";
import { Button } from "../kit/Button";
import { Ago, duration, sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { Split } from "../kit/Split";
import { StateBadge } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { Tabs } from "../kit/Tabs";
import { OutcomeLine } from "../runs/OutcomeLine";
import { RunLog } from "../runs/RunLog";
import { openTrace } from "./actions";

// The next test run writes other files to the same paths.
const UNCACHED = { gcTime: 0 };

interface Line {
  at_ms: number;
  word: string;
  text: string;
  failed: boolean;
}

function Lines({ name, lines, step }: { name: string; lines: Line[]; step?: TraceStep }) {
  if (lines.length === 0) return <Empty title={`No ${name}`} />;
  const isDuring = (at: number) => step && at >= step.at_ms && at <= step.at_ms + step.took_ms;
  return (
    <ol aria-label={name} className="code py-1">
      {lines.map(({ at_ms, word, text, failed }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a trace never changes
        <li key={place} className={clsx("flex gap-3 px-3", isDuring(at_ms) && "bg-chosen", failed && "text-bad")}>
          <span className="w-14 shrink-0 text-right text-muted">{duration(at_ms)}</span>
          <span className="w-14 shrink-0 truncate">{word}</span>
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">{text}</span>
        </li>
      ))}
    </ol>
  );
}

function Image({ path, image, number }: { path: string; image: string; number: number }) {
  const query = useQuery({
    queryKey: ["get_trace_image", path, image],
    queryFn: () => request("get_trace_image", { path, image }),
    ...UNCACHED,
  });
  return (
    <Loaded query={query} what="the picture">
      {({ jpeg }) => (
        <img
          src={`data:image/jpeg;base64,${jpeg}`}
          alt={`The page at step ${number}`}
          className="m-2 min-h-0 min-w-0 flex-1 object-contain"
        />
      )}
    </Loaded>
  );
}

function Steps({ path, trace }: { path: string; trace: Trace }) {
  const [pinned, setPinned] = useState(trace.steps.length - 1);
  const [hovered, setHovered] = useState<number | null>(null);
  const [tab, setTab] = useState("Log");
  const step = trace.steps[hovered ?? pinned];
  const logged = trace.console.map(({ at_ms, level, text }) => ({
    at_ms,
    word: level,
    text,
    failed: level === "error",
  }));
  const requests = trace.requests.map(({ at_ms, method, url, status, failure }) => ({
    at_ms,
    word: String(status ?? "—"),
    text: [method, url, failure].filter(Boolean).join(" "),
    failed: failure !== null || (status ?? 0) >= 400,
  }));
  return (
    <Split name="the trace's steps" sizes={[20, 32, 55]}>
      <ol aria-label="Steps" className="overflow-y-auto">
        {trace.steps.map((listed, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a loop's steps come more than once
          <li key={place} className="border-b">
            <button
              type="button"
              aria-pressed={place === pinned}
              onClick={() => setPinned(place)}
              onMouseEnter={() => setHovered(place)}
              onMouseLeave={() => setHovered(null)}
              className={clsx("block w-full hover:bg-panel aria-pressed:bg-chosen", listed.within && "pl-5")}
            >
              <OutcomeLine outcome={listed} />
            </button>
          </li>
        ))}
      </ol>
      <Split name="the trace's picture" stacked sizes={[30, 60, 85]}>
        <div className="flex min-h-0 flex-1 bg-well">
          {step?.image ? <Image path={path} image={step.image} number={step.number} /> : <Empty title="No picture" />}
        </div>
        <Tabs
          label="About this trace"
          current={tab}
          onChange={setTab}
          tabs={{
            Log: <RunLog steps={step ? [{ ...step, log: [step.line, ...step.log] }] : []} />,
            Console: <Lines name="console lines" lines={logged} step={step} />,
            Requests: <Lines name="requests" lines={requests} step={step} />,
            ...(trace.page && {
              "Page view": <pre className="code wrap-anywhere whitespace-pre-wrap p-3">{trace.page}</pre>,
            }),
          }}
        />
      </Split>
    </Split>
  );
}

export function TraceView({ path }: { path: string }) {
  const query = useQuery({
    queryKey: ["open_trace", path],
    queryFn: () => request("open_trace", { path }),
    ...UNCACHED,
  });
  return (
    <section aria-label="Trace" className="flex min-h-0 flex-1 flex-col">
      <div className="bar pr-2">
        <h1 className="truncate font-semibold text-title">{query.data?.task ?? "Trace"}</h1>
        {query.data && <StateBadge state={query.data.cause ? "failed" : "passed"} />}
        <Button className="ml-auto" onClick={openTrace}>
          Open another…
        </Button>
      </div>
      <Loaded query={query} what="the trace">
        {(trace) => (
          <>
            <p className="wrap-anywhere shrink-0 border-b px-3 py-1.5 text-muted text-small">
              {trace.url} · <Ago at={trace.started_at} /> · {duration(trace.took_ms)} · {path}
            </p>
            {trace.cause && trace.steps.every(({ state }) => state !== "failed") && (
              <Notice tone="bad">{sentence(trace.cause)}</Notice>
            )}
            <Steps path={path} trace={trace} />
          </>
        )}
      </Loaded>
    </section>
  );
}
