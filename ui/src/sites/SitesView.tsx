import { Globe, KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { SiteSummary } from "../backend";
import { useRead } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { count } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { DeleteSecretDialog, SecretDialog } from "./secrets";

function Site({ site: { site, routes, facts, secrets } }: { site: SiteSummary }) {
  const [asking, setAsking] = useState<{ to: "set" | "delete"; name: string } | null>(null);
  const close = () => setAsking(null);
  return (
    <li className="grid grid-cols-[1fr_1fr] gap-6 border-b px-3 py-3">
      <div className="min-w-0">
        <h2 className="truncate font-semibold">
          {site} <span className="ml-1 font-normal text-muted text-small">{count(routes, "route")}</span>
        </h2>
        <ul aria-label={`Facts about ${site}`} className="text-muted">
          {facts.map((fact) => (
            <li key={fact} className="first-letter:uppercase">
              {fact}
            </li>
          ))}
        </ul>
      </div>
      <div className="min-w-0 max-w-80">
        <ul aria-label={`Secrets of ${site}`}>
          {secrets.map((name) => (
            <li key={name} className="flex items-center gap-1.5">
              <KeyRound className="text-muted" />
              <span className="code flex-1 truncate">{name}</span>
              <IconButton icon={Pencil} label={`Change ${name}`} onClick={() => setAsking({ to: "set", name })} />
              <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setAsking({ to: "delete", name })} />
            </li>
          ))}
        </ul>
        <Button
          look="quiet"
          icon={Plus}
          className="-ml-1.5 h-6! px-1.5!"
          aria-label={`Add a secret for ${site}`}
          onClick={() => setAsking({ to: "set", name: "" })}
        >
          Add a secret
        </Button>
      </div>
      {asking?.to === "set" && <SecretDialog site={site} name={asking.name} onClose={close} />}
      {asking?.to === "delete" && <DeleteSecretDialog site={site} name={asking.name} onClose={close} />}
    </li>
  );
}

export function SitesView() {
  const sites = useRead("list_sites", {});
  const profiles = useRead("hello", {}).data?.profiles ?? [];
  return (
    <>
      <h1 className="bar font-semibold text-title">Sites</h1>
      <Loaded query={sites} what="sites">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Globe} title="No sites yet">
              What Waymark learns about a site, and the names of its secrets, appear here.
            </Empty>
          ) : (
            <ul aria-label="Sites" className="min-h-0 flex-1 overflow-y-auto">
              {all.map((site) => (
                <Site key={site.site} site={site} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {profiles.length > 0 && (
        <section aria-label="Profiles" className="flex flex-wrap items-center gap-1.5 border-t bg-panel px-3 py-3">
          <h2 className="caption mr-1">Browser profiles</h2>
          {profiles.map((name) => (
            <Badge key={name}>{name}</Badge>
          ))}
        </section>
      )}
    </>
  );
}
