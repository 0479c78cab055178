import { type RouteDetail, request } from "../backend";
import { Select } from "../kit/fields";
import { Empty } from "../kit/states";
import { attempt } from "../state/toasts";
import { Intent } from "./Intent";
import { useRouteOptions } from "./RouteField";
import { Sends } from "./Sends";

function ProofField({ route, step }: { route: RouteDetail; step: number }) {
  const by = route.proofs.find((proof) => proof.step === step)?.by ?? "";
  const { [route.name]: _itself, ...options } = useRouteOptions("No proof", by);
  const choose = (by: string) => attempt(request("set_proof", { route: route.name, step, by: by || null }));
  return (
    <Select label={`Proof of step ${step}`} className="w-44 shrink-0" value={by} options={options} onChange={choose} />
  );
}

/** The steps that write, each with the route that can tell whether it took effect. */
export function Proofs({ route }: { route: RouteDetail }) {
  const writes = route.details
    .map((detail, at) => ({ ...detail, number: at + 1 }))
    .filter(
      ({ sends, step, number }) =>
        sends.length > 0 || step.risky || route.proofs.some((proof) => proof.step === number),
    );
  if (writes.length === 0) return <Empty title="No step is known to write">Only a write can have a proof.</Empty>;
  return (
    <>
      <p className="border-b px-3 py-1.5 text-muted text-small">
        If the answer to a write is lost, its proof, a route that only reads, looks whether it took effect.
      </p>
      <ol aria-label="Proofs">
        {writes.map(({ number, step, sends }) => (
          <li key={step.id} className="flex items-start gap-2 border-b px-3 py-1.5">
            <span className="text-muted tabular-nums">{number}</span>
            <div className="min-w-0 flex-1">
              <Intent text={step.intent} />
              <div className="text-muted">
                <Sends sends={sends} />
              </div>
            </div>
            <ProofField route={route} step={number} />
          </li>
        ))}
      </ol>
    </>
  );
}
