import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/data.css";
import "./styles/overlays.css";
import "./styles/views.css";
import "./styles/history.css";
import "./styles/import.css";
import "./styles/conversation.css";
import "./styles/runs.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { launch } from "./app/session";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
void launch();
