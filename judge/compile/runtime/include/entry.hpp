/* Any error here means that `solve` is missing or has the wrong signature. Every name has a prefix,
   because the submission's macros are in force. */
extern "C" void wavejudge_entry(void *const *wavejudge_buffers, const double *wavejudge_scalars) {
    auto wavejudge_solve = [](auto... wavejudge_arguments) { solve(wavejudge_arguments...); };
    wavejudge::wavejudge_call((wavejudge::wavejudge_signature *)nullptr, &solve, wavejudge_solve,
                              wavejudge_buffers, wavejudge_scalars);
}
