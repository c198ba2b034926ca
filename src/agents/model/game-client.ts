import type { LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { JobError } from "../../common/errors.js";
import type { JsonObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { CALL_KEY, createServer } from "../../mcp/server.js";
import type { ToolResult } from "../../mcp/tool.js";
import { requestNextBatch } from "../../mcp/tools.js";
import type { ActionBatch, NextBatch, ShownObservation } from "../../session/replies.js";

import { pngInBase64 } from "../../worlds/png.js";
import type { EpisodeContext } from "../episode-context.js";
import { observationRecord } from "./observation-record.js";
import { sendsRecords } from "./prompt.js";
import type { Result } from "./turn.js";

export const OPENING_KEY = "opening";
/** The current picture, and the most that `--frames` keeps beside it. */
const PICTURES_KEPT = 3;

/** The reply of any tool. */
type Body = Partial<ShownObservation & ActionBatch & NextBatch>;

export interface GameCall {
  name: string;
  arguments: unknown;
}

/** A model's MCP client, on a server of its own within the process. */
export class GameClient {
  private readonly client = new Client({ name: "forage-run", version: PRODUCT_VERSION });
  /** PNGs in base64, by step, oldest first. */
  private readonly pictures = new Map<number, string>();

  constructor(private readonly context: EpisodeContext) {}

  async connect(): Promise<void> {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await createServer(this.context.connection).connect(far);
    await this.client.connect(near);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** The runner opens the one episode, so the model is offered no way to ask for it or to name it. */
  async tools(): Promise<LanguageModelV3FunctionTool[]> {
    const { tools } = await this.client.listTools();
    return tools
      .filter(({ name }) => name !== requestNextBatch.name)
      .map(({ name, description, inputSchema }) => {
        const { episode: _, ...properties } = inputSchema.properties ?? {};
        return {
          type: "function",
          name,
          description,
          inputSchema: { ...inputSchema, properties } as JsonObject,
        };
      });
  }

  /** The goal and the first observation, without the handle. Its key makes it the same after a resume. */
  async opening(): Promise<{ goal: string; result: Result }> {
    let goal = "";
    const result = await this.call({ name: requestNextBatch.name, arguments: {} }, OPENING_KEY, (body) => {
      const { episode: _, ...observation } = body.episodes![0]!;
      goal = observation.goal;
      return observation;
    });
    if (result.error) throw new JobError(`${this.context.logDir}: ${result.text}`);
    return { goal, result };
  }

  /** `edit` makes what the model is told from the server's reply, where the two differ. */
  async call(
    { name, arguments: given }: GameCall,
    key: string,
    edit?: (body: Body) => object,
  ): Promise<Result> {
    const { episode } = this.context;
    const params = { name, arguments: given as JsonObject, _meta: { [CALL_KEY]: key } };
    const { content, structuredContent, isError } = (await this.client.callTool(params)) as ToolResult;
    const [{ text }, image] = content;
    // The server drops a session whose log it could not write. That is no mistake of the model's.
    if (isError && this.context.episode !== episode) throw new JobError(`${this.context.logDir}: ${text}`);
    if (isError) return { text, error: true };
    const body = structuredContent as Body;
    const stepped = (body.observations?.at(-1) ?? body).step;
    const result: Result = { text: this.recordsOf(body) ?? (edit ? JSON.stringify(edit(body)) : text) };
    if (stepped !== undefined) result.moved = true;
    if (!image) return result;
    const picture = stepped ?? body.episodes![0]!.step;
    this.pictures.set(picture, image.data);
    if (this.pictures.size > PICTURES_KEPT) this.pictures.delete(this.pictures.keys().next().value!);
    return { ...result, picture };
  }

  /** The authors' record of each observation in a reply, if the condition asks for those. */
  private recordsOf(body: Body): string | undefined {
    if (!sendsRecords(this.context.header.condition)) return undefined;
    const shown =
      body.episodes ?? body.observations ?? (body.step === undefined ? [] : [body as ShownObservation]);
    if (shown.length === 0) return undefined;
    const { tasks } = this.context.episode.game.knowledge;
    // A batch has one memory, which is of its last step.
    const all = shown.with(-1, { memory: body.memory, ...shown.at(-1)! });
    return all.map((observation) => observationRecord(observation, tasks)).join("\n");
  }

  /** The picture that the server sent at a step. After a resume it is drawn again from the log. */
  pictureAt(step: number): string {
    const { episode } = this.context;
    return this.pictures.get(step) ?? pngInBase64(episode.world.picture!(episode.gameAt(step)));
  }
}
