from corpustools.core.jit import kernel


def test_a_loop_runs_where_numba_has_no_place_for_its_cache():
    # Numba finds no cache folder for code without a file, just as for a read-only package and home.
    assert kernel(eval("lambda number: number + 1"))(1) == 2
