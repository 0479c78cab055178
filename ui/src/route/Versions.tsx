import { useState } from "react";
import { type RouteDetail, request } from "../backend";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Select } from "../kit/fields";
import { Ago, AUTHORS } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Loaded } from "../kit/states";
import { attempt, toast } from "../state/toasts";
import { Comparison } from "./Comparison";

export function Versions({ route }: { route: RouteDetail }) {
  const versions = useRead("list_versions", { route: route.name });
  const [pair, setPair] = useState<{ from: number; to: number } | null>(null);
  const options = Object.fromEntries(
    versions.data?.map(({ version, note }) => [version, `v${version} · ${note}`]) ?? [],
  );
  const restore = (version: number) =>
    attempt(
      request("restore_version", { route: route.name, version }).then((saved) =>
        toast(`Restored version ${version} as version ${saved.version}`),
      ),
    );

  return (
    <Loaded query={versions} what="versions">
      {(all) => (
        <>
          <ul aria-label="Versions" className="divide-y">
            {all.map(({ version, note, author, saved_at }) => (
              <li key={version} className="flex h-9 items-center gap-2 pr-1.5 pl-3">
                <Badge tone={version === route.version ? "good" : "muted"}>v{version}</Badge>
                <span className="flex-1 truncate">
                  {note}{" "}
                  <span className="text-muted text-small">
                    by {AUTHORS[author]}, <Ago at={saved_at} />
                  </span>
                </span>
                {version === route.version ? (
                  <span className="px-2.5 text-muted">Current</span>
                ) : (
                  <span>
                    <Button
                      look="quiet"
                      aria-label={`Compare version ${version}`}
                      onClick={() => setPair({ from: version, to: route.version })}
                    >
                      Compare
                    </Button>
                    <Button look="quiet" aria-label={`Restore version ${version}`} onClick={() => restore(version)}>
                      Restore
                    </Button>
                  </span>
                )}
              </li>
            ))}
          </ul>
          {pair && (
            <Dialog wide title="Compare versions" onClose={() => setPair(null)}>
              <div className="flex items-center gap-2">
                <Select
                  label="From version"
                  className="flex-1"
                  options={options}
                  value={String(pair.from)}
                  onChange={(from) => setPair({ ...pair, from: Number(from) })}
                />
                to
                <Select
                  label="To version"
                  className="flex-1"
                  options={options}
                  value={String(pair.to)}
                  onChange={(to) => setPair({ ...pair, to: Number(to) })}
                />
              </div>
              <Comparison route={route.name} {...pair} />
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}
