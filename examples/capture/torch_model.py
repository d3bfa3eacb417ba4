"""A small model under torch.compile, which makes Triton kernels of all but the matrix product.

memwall capture -o torch-cases -- python3 torch_model.py
"""

import torch

WORDS, WIDTH, TOKENS = 50_000, 512, 32_768


def main() -> None:
    model = torch.nn.Sequential(
        torch.nn.Embedding(WORDS, WIDTH),
        torch.nn.LayerNorm(WIDTH),
        torch.nn.Linear(WIDTH, WIDTH),
        torch.nn.GELU(),
    ).cuda()
    tokens = torch.randint(WORDS, (TOKENS,)).cuda()
    compiled = torch.compile(model)
    with torch.no_grad():
        for _ in range(2):
            out = compiled(tokens)
    print(out.cpu().mean().item())


if __name__ == "__main__":
    main()
