/** The grammars that both the editor and the read-only listings highlight with. */

import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { python } from "@codemirror/legacy-modes/mode/python";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

const GPU_WORDS = `threadIdx blockIdx blockDim gridDim warpSize __global__ __device__ __host__
  __shared__ __constant__ __restrict__ __forceinline__ __launch_bounds__ __syncthreads __syncwarp
  __threadfence __shfl __shfl_down __shfl_up __shfl_xor __shfl_sync __shfl_down_sync __shfl_up_sync
  __shfl_xor_sync __ballot __ballot_sync __popc __expf __float2half __half2float atomicAdd atomicMax
  atomicMin atomicCAS`.split(/\s+/);
const GPU_TYPES = /^(dim3|half2?|__half2?|(float|int|uint|uchar)[234])$/;
const TRITON_WORDS = `triton tl torch program_id constexpr arange cdiv`.split(" ");

function grammar(base: StreamParser<unknown>, words: string[]) {
  const language = StreamLanguage.define({
    ...base,
    token(stream, state) {
      const style = base.token(stream, state);
      if (style === "comment" || style === "string") return style;
      if (words.includes(stream.current())) return "builtin";
      return GPU_TYPES.test(stream.current()) ? "type" : style;
    },
  });
  return { language, words };
}

const kernelGrammar = grammar(cpp, GPU_WORDS);
const tritonGrammar = grammar(python, TRITON_WORDS);

export function grammarOf(language: string) {
  return language === "triton" ? tritonGrammar : kernelGrammar;
}

/** Each kind has a colour among the design tokens: --code-KIND. */
export const TOKEN_KINDS = {
  keyword: [tags.keyword, tags.meta],
  type: [tags.typeName],
  number: [tags.number, tags.atom, tags.bool],
  string: [tags.string],
  builtin: [tags.standard(tags.variableName)],
  comment: [tags.comment],
};

export const highlighter = tagHighlighter(
  Object.entries(TOKEN_KINDS).map(([kind, tag]) => ({ tag, class: kind })),
);

export interface Token {
  text: string;
  kind: string;
}

/** The tokens of each line. */
export function tokenize(source: string, language: string): Token[][] {
  const lines: Token[][] = [[]];
  highlightCode(
    source,
    grammarOf(language).language.parser.parse(source),
    highlighter,
    (text, kind) => lines.at(-1)?.push({ text, kind }),
    () => lines.push([]),
  );
  return lines;
}
