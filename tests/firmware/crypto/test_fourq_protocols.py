"""FourQ outside its subgroup, and the reader of its vector files."""

from curvebench.families.fourq.curve import GENERATOR, P
from curvebench.operation import Answer
from support import curvebench
from support.builds import Build, each_build
from support.cases.fourq import odd_points
from support.limbs import pack
from support.subjects import Subject, failed_trials


@each_build("fourq")
def test_a_point_that_breaks_the_endomorphisms_is_refused(build):
    order_8, k = bytes(odd_points()[0][4]), pack(3)
    for name, *inputs in [("fourq.varbase", k, order_8), ("fourq.double", k, k, order_8)]:
        assert Subject(build, name).answer(inputs) == Answer((bytes(64),), accepted=False)


def own_vector_file(directory, wrong=False):
    k, path = pack(7), directory / "fourq.rsp"
    path.write_text(
        f"[FixedBase]\nCOUNT = 0\nk = {k.hex()}\nQ = {bytes((7 + wrong) * GENERATOR).hex()}\n"
        f"[Encoding]\nCOUNT = 0\nEncoded = {pack(P).hex()}\nFourQlib = P\nStrict = F (y0 = p)\n"
    )
    return path


def test_a_wrong_case_fails(tmp_path):
    path = own_vector_file(tmp_path, wrong=True)
    assert failed_trials(Build("fourq"), path) == ([f"{path}:2 COUNT = 0"], 2)


def test_an_unclear_verdict_is_refused(tmp_path):
    path = own_vector_file(tmp_path)
    path.write_text(path.read_text().replace("Strict = F", "Strict = maybe"))
    curvebench("kat", path).failed(2, f"{path}:9: ", "neither P nor F")
