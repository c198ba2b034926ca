import { render } from "preact";
import { App } from "./app.js";
import { loadReport, ReportContext } from "./store.js";

const root = document.getElementById("app")!;
loadReport().then(
  (report) =>
    render(
      <ReportContext.Provider value={report}>
        <App />
      </ReportContext.Provider>,
      root,
    ),
  () => render(<p>This page cannot read its data. The file is damaged, or the browser is too old.</p>, root),
);
