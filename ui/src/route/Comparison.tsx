import { diffArrays } from "diff";
import type { RouteDetail, RouteInput, StepDetail } from "../backend";
import { useRead } from "../data/queries";
import { Empty, Loaded } from "../kit/states";
import { browserInWords } from "./BrowserFields";
import { LOCATOR_KINDS } from "./forms";

function stepLines({ step, line, checks }: StepDetail) {
  // In saved order, since rank changes with every run.
  const locators = (step.target?.locators ?? []).map(
    ({ kind, value, state }) => `${LOCATOR_KINDS[kind]} ${value}${state === "ranked" ? "" : ` (${state})`}`,
  );
  const facts = [
    line,
    ...(step.risky ? ["risky"] : []),
    ...(step.optional ? ["optional"] : []),
    ...checks.map((check) => `check: ${check}`),
    ...locators,
  ];
  return [
    { step: step.id, text: step.intent, heading: true },
    ...facts.map((text) => ({ step: step.id, text, heading: false })),
  ];
}

function inputLine({ name, kind, default: usual }: RouteInput) {
  const facts = [...Object.values(kind).flat(), ...(usual === null ? [] : [`default ${usual}`])];
  return `Input ${name}: ${facts.join(", ")}`;
}

const linesOf = (route: RouteDetail) => [
  { step: 0, text: `Starts at ${route.url}`, heading: true },
  ...(route.browser ? [{ step: 0, text: `Browser: ${browserInWords(route.browser)}`, heading: true }] : []),
  ...route.typed_inputs.map((input) => ({ step: 0, text: inputLine(input), heading: true })),
  ...route.details.flatMap(stepLines),
];

const LOOKS = { "+": "bg-good-wash", "−": "bg-bad-wash", "": "text-muted" };

function Difference({ before, after }: { before: RouteDetail; after: RouteDetail }) {
  const parts = diffArrays(linesOf(before), linesOf(after), {
    comparator: (one, other) => one.step === other.step && one.text === other.text,
  });
  const lines = parts
    .flatMap(({ added, removed, value }) =>
      value.map((line) => ({ ...line, sign: added ? ("+" as const) : removed ? ("−" as const) : ("" as const) })),
    )
    .map((line, key) => ({ ...line, key }))
    .filter(({ sign, heading }) => sign || heading);
  if (!lines.some(({ sign }) => sign)) return <Empty title="The steps, checks and locators are the same" />;
  return (
    <ul aria-label="Differences" className="rounded-control border py-1">
      {lines.map(({ key, sign, text, heading }) => (
        <li key={key} className={`flex px-2 py-0.5 ${LOOKS[sign]}`}>
          <span className="w-5 shrink-0">{sign}</span>
          <span className={`wrap-anywhere ${heading ? "" : "code pl-4"}`}>{text}</span>
        </li>
      ))}
    </ul>
  );
}

export function Comparison({ route, from, to }: { route: string; from: number; to: number }) {
  const older = useRead("get_route", { route, version: from });
  const newer = useRead("get_route", { route, version: to });
  return (
    <Loaded query={older} what={`version ${from}`}>
      {(before) => (
        <Loaded query={newer} what={`version ${to}`}>
          {(after) => <Difference before={before} after={after} />}
        </Loaded>
      )}
    </Loaded>
  );
}
