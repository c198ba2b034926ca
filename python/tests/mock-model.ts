// The mock model of the Node tests, for the Python ones. It takes a script as JSON, and prints its URL.
import { startMockModel } from "../../tests/support/mock-model.js";

const script = JSON.parse(process.argv[2]);
const model = await startMockModel({ script: ({ model }, index) => ({ model, ...script[index] }) });
console.log(model.url);
process.stdin.resume().on("end", () => model.close());
