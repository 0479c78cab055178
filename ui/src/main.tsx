import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followEngine } from "./data/events";
import { queries } from "./data/queries";
import { App } from "./shell/App";
import { pressOnce } from "./state/presses";
import "./tokens.css";

followEngine();
pressOnce();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
}
