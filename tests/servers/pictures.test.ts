import { expect, test } from "vitest";
import { visionModel } from "./support/install.js";
import { corridor, heldTo, play } from "./support/play.js";
import { startOllama } from "./support/servers.js";

/** SmolVLM turns a picture into this many tokens. */
const PICTURE_TOKENS = 64;
const TEMPLATE =
  'TEMPLATE """<|im_start|>{{ range .Messages }}{{ .Role }}: {{ .Content }}<end_of_utterance>\n{{ end }}Assistant:"""';

// Not through llama.cpp, whose conda build has no AVX and takes minutes over one picture.
test("a model is shown the voxel world's pictures", async () => {
  const { model, projector } = visionModel();
  const ollama = await startOllama({ model, modelfile: `FROM ${projector}\n${TEMPLATE}` });
  const flags = [
    "--world",
    "voxel",
    "--protocol",
    "text",
    ...heldTo({ move: { enum: ["turn_left", "turn_right"] } }),
  ];
  const { code, stderr, rows, requests, answers } = await play(ollama, [corridor(1)], flags, {
    recording: "ollama-pictures",
  });
  expect(code, stderr).toBe(0);
  expect(rows).toMatchObject([{ invalid_actions: 0, steps: 2 }]);
  expect(rows[0].marks).toBeUndefined();

  // The server's own count shows that the model got the picture.
  const [request] = requests;
  const withoutPictures = ({ content, ...message }) => ({
    ...message,
    content: Array.isArray(content) ? content.filter(({ type }) => type !== "image_url") : content,
  });
  const blind = await ollama.ask({
    ...request,
    messages: request.messages.map(withoutPictures),
    max_tokens: 1,
  });
  const added = answers[0].body.usage.prompt_tokens - blind.body.usage.prompt_tokens;
  expect(added).toBeGreaterThanOrEqual(PICTURE_TOKENS);
});
