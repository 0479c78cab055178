import { Bot } from "lucide-react";
import type { AgentCall, Status } from "../backend";
import { useRead } from "../data/queries";
import { Ago, count, duration } from "../kit/format";
import { Badge, type Tone } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";

const TONES: Record<Status, Tone> = {
  done: "good",
  saved: "good",
  new: "info",
  ok: "info",
  waiting: "warn",
  stopped: "muted",
  broken: "bad",
  error: "bad",
};
const FIGURE = "whitespace-nowrap pr-3 text-right tabular-nums";

function Row({ call: { status, task, characters, took_ms, called_at } }: { call: AgentCall }) {
  return (
    <tr className="h-8 border-b">
      <td className="px-3">
        <Badge tone={TONES[status]}>{status}</Badge>
      </td>
      <td className="w-full max-w-0 truncate pr-3" title={task}>
        {task}
      </td>
      <td className={FIGURE}>{characters.toLocaleString()}</td>
      <td className={`${FIGURE} text-muted text-small`}>{duration(took_ms)}</td>
      <td className={`${FIGURE} text-muted text-small`}>
        <Ago at={called_at} />
      </td>
    </tr>
  );
}

function Table({ calls }: { calls: AgentCall[] }) {
  const read = calls.reduce((sum, { characters }) => sum + characters, 0);
  return (
    <table className="w-full">
      <caption className="caption-bottom px-3 py-2 text-left text-muted text-small">
        Agents read {count(read, "character")} in {count(calls.length, "call")}.
      </caption>
      <thead className="sticky top-0 bg-surface">
        <tr className="h-7 border-b text-left *:caption">
          <th className="px-3">Reply</th>
          <th>Task</th>
          <th className={FIGURE}>Characters</th>
          <th className={FIGURE}>Took</th>
          <th className={FIGURE}>When</th>
        </tr>
      </thead>
      <tbody>
        {calls.map((call) => (
          <Row key={call.number} call={call} />
        ))}
      </tbody>
    </table>
  );
}

export function Calls() {
  const calls = useRead("list_agent_calls", {});
  return (
    <Loaded query={calls} what="the calls">
      {(all) =>
        all.length === 0 ? (
          <Empty icon={Bot} title="No calls yet">
            Connect an agent and ask it to do a job on a site. Each call appears here, with the size of its reply.
          </Empty>
        ) : (
          <Table calls={all} />
        )
      }
    </Loaded>
  );
}
