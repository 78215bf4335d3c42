"""Tests the operator on this machine's GPU: python -m PACKAGE.test"""

# mypy: disable-error-code="import"

import unittest
from typing import Any

import torch

from .registration import FORWARD, HAS_GRADIENTS, OPERATOR
from .signature import DTYPES, Values, shape_of
from .trial import REFERENCE, as_list, parameters_of, random_values, reference_for

# Of an output's largest value. The judge has held each element to a finer bound.
TOLERANCES = {torch.float32: 1e-4, torch.float16: 1e-2, torch.bfloat16: 5e-2}
TOLERANCES |= {torch.float8_e4m3fn: 0.125, torch.float8_e5m2: 0.25, torch.int8: 0.01}
SHAPES = FORWARD.problem["test_shapes"]
needs_reference = unittest.skipUnless(REFERENCE, "the problem has no reference in PyTorch")


def run(values: Values, operator: Any = OPERATOR) -> list[torch.Tensor]:
    """The outputs, and copies that were changed in place, in the order of the arguments."""
    values = values | {each["name"]: values[each["name"]].clone() for each in FORWARD.changed}
    results = as_list(operator(*parameters_of(values)))
    values |= zip((each["name"] for each in FORWARD.outputs), results, strict=True)
    return [values[each["name"]] for each in FORWARD.having("output", "zeroed_output", "in_place")]


def in_double(values: Values) -> Values:
    return {name: v.detach().double() if torch.is_tensor(v) else v for name, v in values.items()}


def float_inputs(values: Values) -> list[torch.Tensor]:
    names = [each["name"] for each in FORWARD.inputs if DTYPES[each["type"]].is_floating_point]
    return [values[name] for name in names]


def prepared(scalars: Values) -> Values:
    values = random_values(scalars)
    for tensor in float_inputs(values):
        tensor.requires_grad_(HAS_GRADIENTS)
    return values


def assert_near(all_got: Any, all_expected: Any) -> None:
    for got, expected in zip(all_got, all_expected, strict=True):
        expected = expected.double()
        allowed = TOLERANCES.get(got.dtype, 0) * expected.abs().max().item()
        torch.testing.assert_close(got.double(), expected, rtol=0, atol=allowed)


class OperatorTest(unittest.TestCase):
    def setUp(self) -> None:
        torch.manual_seed(0)

    def test_gives_the_answer_of_the_example(self) -> None:
        example = FORWARD.problem["example"]
        values = example["inputs"] | example["outputs"]
        for each in FORWARD.inputs:
            elements = torch.tensor(example["inputs"][each["name"]], dtype=torch.float64)
            shaped = elements.reshape(shape_of(each, values))
            values[each["name"]] = shaped.to(DTYPES[each["type"]]).cuda()
        checked = FORWARD.having("output", "zeroed_output", "in_place")
        answers = (example["outputs"][each["name"]] for each in checked)
        expected = [torch.tensor(each, dtype=torch.float64, device="cuda") for each in answers]
        assert_near([each.flatten() for each in run(values)], expected)

    @needs_reference
    def test_agrees_with_pytorch(self) -> None:
        for scalars in SHAPES:
            values = random_values(scalars)
            assert_near(run(values), reference_for(in_double(values))())

    @needs_reference
    @unittest.skipUnless(HAS_GRADIENTS, "it was exported with no backward solution")
    def test_gradients_agree_with_pytorch(self) -> None:
        for scalars in SHAPES:
            values = prepared(scalars)
            exact = in_double(values)
            leaves = [tensor.requires_grad_() for tensor in float_inputs(exact)]
            outputs = run(values)
            upstream = [torch.randn_like(each) for each in outputs]
            assert_near(
                torch.autograd.grad(outputs, float_inputs(values), upstream),
                torch.autograd.grad(reference_for(exact)(), leaves, [u.double() for u in upstream]),
            )

    def test_passes_opcheck(self) -> None:
        torch.library.opcheck(OPERATOR, parameters_of(prepared(SHAPES[0])))

    def test_compiles_whole_for_each_shape(self) -> None:
        compiled = torch.compile(lambda *given: OPERATOR(*given), fullgraph=True)
        for scalars in SHAPES:
            values = prepared(scalars)
            assert_near(run(values, compiled), run(values))

    def test_takes_views_and_follows_the_stream(self) -> None:
        values = random_values(SHAPES[-1])
        expected = run(values)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(100_000_000)  # work on another stream would start too early
            for name in (each["name"] for each in FORWARD.inputs):
                values[name] = torch.stack([values[name], values[name]], dim=-1)[..., 1]
            assert_near(run(values), expected)

    def test_refuses_what_the_judge_has_not_tested(self) -> None:
        first, *rest = parameters_of(random_values(SHAPES[0]))
        for wrong in first.double(), first.unsqueeze(0):
            with self.assertRaisesRegex(ValueError, "needs"):
                OPERATOR(wrong, *rest)


if __name__ == "__main__":
    unittest.main()
