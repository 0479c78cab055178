import { NotebookText } from "lucide-react";
import type { JobSummary } from "../backend";
import { useRead } from "../data/queries";
import { Ago } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { Snippet } from "./Snippet";

function Job({ job: { task, site, profile, updated_at, ledger } }: { job: JobSummary }) {
  return (
    <li className="grid gap-1.5 border-b p-3">
      <div className="min-w-0">
        <h2 className="truncate font-semibold" title={task}>
          {task}
        </h2>
        <p className="flex items-center gap-2 text-muted text-small">
          <span className="truncate">{site}</span>
          <Badge>{profile}</Badge>
          <Ago at={updated_at} />
        </p>
      </div>
      <Snippet what={`the Ledger of ${task}`} text={ledger} />
    </li>
  );
}

export function Ledgers() {
  const jobs = useRead("list_jobs", {});
  return (
    <Loaded query={jobs} what="the Ledgers">
      {(all) =>
        all.length === 0 ? (
          <Empty icon={NotebookText} title="No job in progress">
            While a route is being learned or repaired, its Ledger holds the goal, the plan, facts and warnings.
          </Empty>
        ) : (
          <ul aria-label="Jobs in progress">
            {all.map((job) => (
              <Job key={JSON.stringify([job.profile, job.site, job.task])} job={job} />
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
