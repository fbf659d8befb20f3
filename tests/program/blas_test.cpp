#include "tests/program/support.h"

namespace gridlens::test {
namespace {

class Cublas : public Programs {
 protected:
  Ran scenario(const std::string& name) const { return run(file("features/blas.cu"), {"-lcublas", "--", name}); }
};

TEST_F(Cublas, GivesWhatPlainLoopsGive) {
  const Ran ran = scenario("values");
  EXPECT_EQ(ran.out, "83");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_HOLDS(ran.err, "CUBLAS_STATUS_NOT_SUPPORTED");
}

TEST_F(Cublas, AMistakeIsAFindingAtTheCall) {
  const std::vector<std::array<std::string, 4>> cases{
      {"leading", "7 0", "fault invalid_copy", "That of A is 3, but a column has 4 elements"},
      {"host", "13 0", "fault invalid_pointer", "cublasSgemm is given no device memory for A"},
      {"long", "13 0", "fault invalid_copy", "It needs 72 bytes, but a has 64"},
      {"alpha", "", "fault invalid_pointer", "blas.cu:"},
      {"handle", "1 0", "warning api_error", "CUBLAS_STATUS_NOT_INITIALIZED"},
      {"unwritten", "0 0", "fault uninitialized", "reaches the host, in element 12 of c"},
      {"spare", "0 0", "warning uninitialized", "B has element 12 of a"},
      {"early", "0 1 0", "fault missing_sync", "cublasSgemm from blas.cu:"},
      {"race", "6 0", "fault stream_race", "cublasSaxpy at blas.cu:"},
      {"graph", "12 0", "", ""},
  };
  for (const auto& [name, out, codes, words] : cases) {
    const Ran ran = scenario(name);
    EXPECT_EQ(ran.out, out) << name;
    EXPECT_EQ(ran.codes(), codes) << ran.err;
    EXPECT_HOLDS(ran.err, words);
  }
}

TEST_F(Cublas, BuildsWithTheHostsCompilerUnderEnv) {
  folder.write("a.cpp", readTextFile(file("features/cublas-gemm.cu")));
  const Outcome ran = script("\"$0\" env g++ -include cuda_runtime.h a.cpp -lcublas && ./a.out");
  EXPECT_EQ(ran.out, "0: 9 27 45 63 81 -21 -9 3 15 27 -51 -45 -39 -33 -27 -81 -81 -81 -81 -81\n") << ran.err;
}

TEST_F(Cublas, TheOldInterfaceRuns) {
  const Ran ran = run(folder.write("a.cu", R"(#include <cublas.h>
    #include <cstdio>
    int main() {
      float a[] = {1, 2, 3, 4}, c[4], *A, *C;
      cublasInit();
      cublasAlloc(4, 4, (void**)&A), cublasAlloc(4, 4, (void**)&C);
      cublasSetVector(4, 4, a, 1, A, 1);
      cublasSgemm('t', 'N', 2, 2, 2, 2.f, A, 2, A, 2, 0.f, C, 2);
      cublasStrmv('U', 'n', 'u', 2, A, 2, C, 1);
      cublasGetVector(4, 4, C, 1, c, 1);
      printf("%g %g %g %g, %g %d", c[0], c[1], c[2], c[3], cublasSdot(4, A, 1, A, 1), cublasIsamax(4, A, 1));
      cublasSgemv('X', 2, 2, 1.f, A, 2, A, 1, 0.f, C, 1);
      for (int i = 0; i < 2; ++i) printf(", %d", cublasGetError());
      return cublasFree(A) + cublasFree(C) + cublasShutdown();
    })"));
  EXPECT_EQ(ran.out, "76 22 22 50, 30 4, 7, 0");
  EXPECT_EQ(ran.codes(), "warning api_error") << ran.err;
  EXPECT_HOLDS(ran.err, "At a.cu:12, cublasSgemv does nothing");
}

TEST_F(Cublas, TheLightProductTakesEachOrderAndASeparateResult) {
  const auto light = [&](const char* name) { return run(file("features/blas-light.cu"), {"-lcublasLt", "--", name}); };
  const Ran right = light("values");
  EXPECT_EQ(right.out, "64 products, 0 wrong");
  EXPECT_EQ(right.codes(), "") << right.err;
  EXPECT_EQ(light("leading").codes(), "fault invalid_copy");
  const Ran refused = light("epilogue");
  EXPECT_EQ(refused.status, 2);
  EXPECT_HOLDS(refused.err, "gridlens cannot run cublasLtMatmul with this setting.");
}

TEST_F(Cublas, AnyOtherFunctionIsRefusedAtItsLine) {
  for (const char* name : {"a.cu", "a.cpp"}) {
    const Ran ran = run(
        folder.write(name, "#include <cublas_v2.h>\nint main() {\nreturn cublasSgetrfBatched(0, 0, 0, 0, 0, 0, 0); }"));
    EXPECT_EQ(ran.status, 2);
    EXPECT_HOLDS(ran.err, std::string(name) + ":3: gridlens cannot run cublasSgetrfBatched.");
  }
}

}  // namespace
}  // namespace gridlens::test
