import { useState } from "react";
import type { ClientSetup } from "../backend";
import { useRead } from "../data/queries";
import { Checkbox, Select } from "../kit/fields";
import { Loaded } from "../kit/states";
import { Snippet } from "./Snippet";

function Choice({ setups }: { setups: ClientSetup[] }) {
  const [chosen, setChosen] = useState("");
  const [wantsHttp, setWantsHttp] = useState(false);
  const token = useRead("get_endpoint", {}).data?.token;
  const setup = setups.find(({ client }) => client === chosen) ?? setups[0];
  if (!setup) return null;
  const http = wantsHttp && token && setup.http?.includes(token) ? setup.http : null;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Select
          label="Client"
          className="w-36"
          value={setup.client}
          options={Object.fromEntries(setups.map(({ client, title }) => [client, title]))}
          onChange={setChosen}
        />
        {setup.http && (
          <Checkbox checked={wantsHttp} onChange={setWantsHttp}>
            Through the endpoint
          </Checkbox>
        )}
      </div>
      <div className="grid gap-0.5">
        <p className="caption">Run this</p>
        <Snippet what="the command" text={`waymark connect ${setup.client}${http ? " --http" : ""} --write`} />
      </div>
      <div className="grid gap-0.5">
        <p className="caption wrap-anywhere">Or merge this into {setup.file}</p>
        <Snippet what={`the set-up for ${setup.title}`} text={(http ?? setup.stdio).trimEnd()} secret={token} />
      </div>
    </>
  );
}

export function Setup() {
  const setups = useRead("list_client_setups", {});
  return (
    <section aria-label="Connect an agent" className="grid gap-2 border-b p-3">
      <h2 className="font-semibold">Connect an agent</h2>
      <Loaded query={setups} what="the set-up">
        {(all) => <Choice setups={all} />}
      </Loaded>
    </section>
  );
}
