"""Buffers that the C++ interface refuses while it is compiled."""

from tests.interface.workshop import WorkshopTest

VIEW = "struct {{ float* data() const; size_t size() const; {}; }} given{{}}"


class CompileErrors(WorkshopTest):
    def errors(self, declaration: str) -> str:
        self.write(
            "caller.cc",
            f'#include "m.h"\nint main() {{ static {declaration}; m::Args args; args.x = given; }}',
        )
        return self.attempt("c++ -std=c++17 -fsyntax-only -w caller.cc").stderr

    def setUp(self) -> None:
        super().setUp()
        self.generate("x = f32[2,3,4] parameter(0)\n y = f32[2,3,4] negate(x)")

    def test_an_array_may_join_or_split_axes_but_not_reorder_them(self) -> None:
        for dims in ("[2][3][4]", "[24]", "[6][4]", "[2][12]", "[1][2][3][2][2]"):
            self.assertEqual(self.errors(f"float given{dims}"), "")
        for dims in ("[4][3][2]", "[2][4][3]", "[3][8]", "[4][6]"):
            self.assertIn("wrong shape", self.errors(f"float given{dims}"))
        self.assertIn("wrong number of elements", self.errors("float given[25]"))

    def test_a_class_with_a_layout_of_its_own_is_not_taken_for_a_flat_one(self) -> None:
        self.assertEqual(self.errors(VIEW.format("bool empty() const")), "")
        for member in ("int stride", "int extent(int) const", "float& operator()(int, int)"):
            self.assertIn("order of this class's elements", self.errors(VIEW.format(member)))
