import { useState } from "react";
import { Split } from "../kit/Split";
import { Tabs } from "../kit/Tabs";
import { Calls } from "./Calls";
import { EndpointPanel } from "./EndpointPanel";
import { Ledgers } from "./Ledgers";
import { Setup } from "./Setup";

export function AgentsView() {
  const [tab, setTab] = useState("Calls");
  return (
    <>
      <h1 className="bar font-semibold text-title">Agents</h1>
      <Split name="the set-up" sizes={[32, 42, 60]}>
        <div className="min-h-0 flex-1 overflow-y-auto">
          <Setup />
          <EndpointPanel />
        </div>
        <Tabs
          label="What agents do"
          current={tab}
          onChange={setTab}
          tabs={{ Calls: <Calls />, Ledgers: <Ledgers /> }}
        />
      </Split>
    </>
  );
}
