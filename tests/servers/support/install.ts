import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import which from "which";

export const supportFile = (name) => fileURLToPath(new URL(name, import.meta.url));

export const CACHE = process.env.FORAGE_SERVERS_CACHE || envPaths("forage-servers", { suffix: "" }).cache;

export const VERSIONS = { llama: "9222", ollama: "0.24.0" };

/** Apart, since Ollama crashes on loading llama.cpp's copy of a library that both have. */
const ENVIRONMENTS = {
  llama: [`llama.cpp=${VERSIONS.llama}=cpu*`],
  ollama: [`ollama=${VERSIONS.ollama}=cpu*`],
  python: ["python=3.12", "gguf=0.17.1", "huggingface_hub=1", "ml_dtypes=0.5", "safetensors=0.8"],
};
const CONVERTER = supportFile("write-gguf.py");
const CHECKPOINT = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"];

/** Only catches a download that has stalled. */
const STEP_LIMIT_MS = 600_000;

/** The path of a program, which is installed first unless the cache has it. */
export function program(name) {
  const environment = { "llama-server": "llama", ollama: "ollama" }[name] ?? "python";
  const packages = ENVIRONMENTS[environment];
  const prefix = cached(environment, packages.join(), (folder) => {
    if (!which.sync("micromamba", { nothrow: true })) {
      throw new Error(
        "These tests install llama.cpp and Ollama with micromamba, which is not on PATH. " +
          "See https://mamba.readthedocs.io for how to install it.",
      );
    }
    const args = ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", ...packages];
    step(`install ${packages[0]} from conda-forge`, "micromamba", args);
  });
  return join(prefix, "bin", name);
}

/** The GGUF file of a model that reads only text. */
export const textModel = () => join(modelFolder("SmolLM2-135M-Instruct", CHECKPOINT), "model.gguf");

export function visionModel() {
  const folder = modelFolder("SmolVLM-256M-Instruct", [...CHECKPOINT, "preprocessor_config.json"]);
  return { model: join(folder, "model.gguf"), projector: join(folder, "projector.gguf") };
}

function modelFolder(name, files) {
  return cached(name, readFileSync(CONVERTER), (folder) => {
    const [id, checkpoint] = [`HuggingFaceTB/${name}`, join(folder, "checkpoint")];
    step(`download ${id} from Hugging Face`, program("hf"), [
      "download",
      id,
      ...files,
      "--local-dir",
      checkpoint,
    ]);
    step(`convert ${id} to GGUF`, program("python"), [CONVERTER, checkpoint, folder]);
    rmSync(checkpoint, { recursive: true });
  });
}

/** A folder of the cache. It is made again if its recipe has changed, or if making it was cut short. */
function cached(name, recipe, make) {
  const folder = join(CACHE, name);
  const stamp = join(folder, `made-from-${createHash("sha256").update(recipe).digest("hex")}`);
  if (existsSync(stamp)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  make(folder);
  writeFileSync(stamp, "");
  return folder;
}

function step(aim, command, args, tries = 2) {
  console.log(`About to ${aim}, into ${CACHE}`);
  try {
    execFileSync(command, args, { stdio: "pipe", timeout: STEP_LIMIT_MS });
  } catch (error) {
    if (tries > 1) return step(aim, command, args, tries - 1);
    throw new Error(
      `Could not ${aim}. What is already installed is kept for the next run.\n${error.message}`,
    );
  }
}

/** Vitest's global set-up, so that a missing prerequisite is said once, before any test. */
export function setup() {
  program("llama-server");
  program("ollama");
  textModel();
}
