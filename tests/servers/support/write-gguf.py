"""Usage: write-gguf.py FOLDER OUT

Writes a SmolLM2 or SmolVLM checkpoint as OUT/model.gguf, and SmolVLM's vision encoder as OUT/projector.gguf.
llama.cpp's own converter is not in its conda package and needs PyTorch, and Ollama's cannot read SmolVLM.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors.numpy import load_file

folder, out = map(Path, sys.argv[1:])
config = json.loads((folder / "config.json").read_text())
weights = load_file(folder / "model.safetensors")
vision = {name: weights.pop(name) for name in list(weights) if "vision_model" in name or "connector" in name}


def write(writer, architecture, layers, tensors):
    names = gguf.get_tensor_name_map(architecture, layers)
    for name, values in tensors.items():
        is_matrix = values.ndim == 2 and "position_embedding" not in name
        kind = gguf.GGMLQuantizationType.Q8_0 if is_matrix else gguf.GGMLQuantizationType.F32
        data = gguf.quantize(values.astype(np.float32), kind)
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), data, raw_dtype=kind)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer, size):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    special = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {index: text for text, index in tokenizer["model"]["vocab"].items()} | special
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[index] for index in range(size)])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if index in special else gguf.TokenType.NORMAL for index in range(size)]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def write_language_model(text):
    writer = gguf.GGUFWriter(out / "model.gguf", "llama")
    writer.add_block_count(text["num_hidden_layers"])
    writer.add_context_length(text["max_position_embeddings"])
    writer.add_embedding_length(text["hidden_size"])
    writer.add_feed_forward_length(text["intermediate_size"])
    writer.add_head_count(text["num_attention_heads"])
    writer.add_head_count_kv(text["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(text["rms_norm_eps"])
    writer.add_rope_freq_base(text["rope_theta"])
    add_tokenizer(writer, text["vocab_size"])
    tensors = {name.replace("text_model.", ""): values for name, values in weights.items()}
    head_size = text["hidden_size"] // text["num_attention_heads"]
    for name, values in tensors.items():
        # GGUF rotates adjacent pairs of a head's rows, where Hugging Face pairs its two halves.
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensors[name] = (
                values.reshape(-1, 2, head_size // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            )
    write(writer, gguf.MODEL_ARCH.LLAMA, text["num_hidden_layers"], tensors)


def write_projector(encoder):
    pictures = json.loads((folder / "preprocessor_config.json").read_text())
    writer = gguf.GGUFWriter(out / "projector.gguf", "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(encoder["image_size"])
    writer.add_vision_patch_size(encoder["patch_size"])
    writer.add_vision_embedding_length(encoder["hidden_size"])
    writer.add_vision_feed_forward_length(encoder["intermediate_size"])
    writer.add_vision_block_count(encoder["num_hidden_layers"])
    writer.add_vision_head_count(encoder["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(encoder["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean(pictures["image_mean"])
    writer.add_vision_image_std(pictures["image_std"])
    # One tile for each picture. The model's own size would cut it into a dozen.
    writer.add_uint32("clip.vision.preproc_image_size", encoder["image_size"])
    write(writer, gguf.MODEL_ARCH.MMPROJ, encoder["num_hidden_layers"], vision)


write_language_model(config.get("text_config", config))
if vision:
    write_projector(config["vision_config"])
