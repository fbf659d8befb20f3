// The page's tests give the translator what clang really writes. These run it under the sanitizers too.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "app/compile/ir/host_formats.h"
#include "app/compile/ir/kept_stores.h"
#include "app/compile/ir/to_ptx.h"
#include "app/ptx/cpu/run.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::test {
namespace {

// Thread i stores the sum of table[0] to table[i], through a pointer that it has kept in shared memory.
constexpr std::string_view kSums = R"(%struct.uint3 = type { i32, i32, i32 }
@threadIdx = external addrspace(1) constant %struct.uint3, align 4
@table = private unnamed_addr constant [4 x i8] c"\01\FE\03\04", align 1
@kept = internal addrspace(3) global [4 x ptr] undef, align 4
@sums = addrspace(1) externally_initialized global [4 x i32] zeroinitializer, align 4

define ptx_kernel void @k() #0 {
  %1 = load i32, ptr addrspacecast (ptr addrspace(1) @threadIdx to ptr), align 4
  %2 = getelementptr inbounds [4 x ptr], ptr addrspacecast (ptr addrspace(3) @kept to ptr), i32 0, i32 %1
  store ptr @table, ptr %2, align 4
  br label %3

3:
  %4 = phi i32 [ 0, %0 ], [ %11, %3 ]
  %5 = phi i32 [ 0, %0 ], [ %10, %3 ]
  %6 = load ptr, ptr %2, align 4
  %7 = getelementptr i8, ptr %6, i32 %4
  %8 = load i8, ptr %7, align 1
  %9 = sext i8 %8 to i32
  %10 = add nsw i32 %5, %9
  %11 = add nuw i32 %4, 1
  %12 = icmp ugt i32 %11, %1
  br i1 %12, label %13, label %3

13:
  %14 = tail call i32 @llvm.smax.i32(i32 %10, i32 0)
  %15 = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @sums to ptr), i32 %1
  store i32 %14, ptr %15, align 4
  ret void
}
)";

// The first four ints of the module's first variable, after a launch of one block.
std::vector<int> resultOf(std::string_view module, std::uint32_t threads) {
  const ptx::Launch launch{.module = ptx::parse(ir::toPtx(ir::withStoresKept(module), 75, true)),
                           .block = {threads, 1, 1}};
  const auto setup = std::make_shared<const ptx::Setup>(launch, ptx::Device());
  EXPECT_TRUE(ptx::runOnCpu(setup, [] { return ptx::Observers(); }, {}).finish().faults.empty());
  const auto* values = reinterpret_cast<const int*>(setup->device.allocations.at(0).data.get());
  return {values, values + 4};
}

// What one thread leaves in @out, which starts as 1, 2, 3, 4.
std::vector<int> outAfter(const std::string& body) {
  return resultOf(
      "@out = addrspace(1) externally_initialized global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16\n"
      "define ptx_kernel void @k() {" +
          body + "\n  ret void\n}\n",
      1);
}

TEST(Translator, GivesPtxThatRuns) { EXPECT_EQ(resultOf(kSums, 4), (std::vector{1, 0, 2, 6})); }

TEST(Translator, PutsAFloatIntoAnyMember) {
  EXPECT_EQ(outAfter(R"(
  %1 = insertvalue { float, float } poison, float 1.000000e+00, 0
  %2 = insertvalue { float, float } %1, float 2.000000e+00, 1
  store { float, float } %2, ptr @out, align 4)"),
            (std::vector{0x3F800000, 0x40000000, 3, 4}));
}

TEST(Translator, TakesTheLocalArrayOfAnInlinedFunction) {
  EXPECT_EQ(outAfter(R"(
  %1 = alloca [2 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %1)
  store i32 7, ptr %1, align 4
  %2 = load i32, ptr %1, align 4
  call void @llvm.lifetime.end.p0(ptr %1)
  store i32 %2, ptr @out, align 4)"),
            (std::vector{7, 2, 3, 4}));
}

TEST(Translator, MovesBytesThatOverlap) {
  // A count that is known gives no loop.
  for (const std::string count : {"12", "%2"}) {
    const auto moved = [&](const std::string& to, const std::string& from) {
      return outAfter(
          "\n  %1 = getelementptr i8, ptr @out, i32 4\n  %2 = add i32 6, 6\n"
          "  call void @llvm.memmove.p0.p0.i32(ptr align 4 " +
          to + ", ptr align 4 " + from + ", i32 " + count + ", i1 false)");
    };
    EXPECT_EQ(moved("%1", "@out"), (std::vector{1, 1, 2, 3})) << count;
    EXPECT_EQ(moved("@out", "%1"), (std::vector{2, 3, 4, 4})) << count;
  }
}

TEST(Translator, KeepsStoresThatOverlapInOrder) {
  EXPECT_EQ(outAfter(R"(
  store i32 17, ptr @out, align 8
  store i8 34, ptr getelementptr (i8, ptr @out, i32 1), align 1
  store i32 5, ptr getelementptr (i8, ptr @out, i32 4), align 4)"),
            (std::vector{0x2211, 5, 3, 4}));
}

TEST(Translator, TellsOfSignedOverflow) {
  const auto valueAndFlag = [](const std::string& operation, const std::string& type, std::int64_t a, std::int64_t b) {
    return outAfter(fmt::format(R"(
  %1 = call {{ {1}, i1 }} @llvm.{0}.with.overflow.{1}({1} {2}, {1} {3})
  %2 = extractvalue {{ {1}, i1 }} %1, 0
  %3 = extractvalue {{ {1}, i1 }} %1, 1
  store {1} %2, ptr @out, align 4
  store i1 %3, ptr getelementptr (i8, ptr @out, i32 8), align 4)",
                                operation, type, a, b));
  };
  EXPECT_EQ(valueAndFlag("smul", "i32", -65536, 32768), (std::vector{INT32_MIN, 2, 0, 4}));
  EXPECT_EQ(valueAndFlag("smul", "i32", 65536, 32768), (std::vector{INT32_MIN, 2, 1, 4}));
  EXPECT_EQ(valueAndFlag("sadd", "i8", 100, 100), (std::vector{200, 2, 1, 4}));
  EXPECT_EQ(valueAndFlag("ssub", "i8", -100, 28), (std::vector{128, 2, 0, 4}));
  EXPECT_EQ(valueAndFlag("smul", "i64", INT32_MIN, 1LL << 32), (std::vector{0, INT32_MIN, 0, 4}));
  EXPECT_EQ(valueAndFlag("smul", "i64", INT64_MIN, -1), (std::vector{0, INT32_MIN, 1, 4}));
  EXPECT_EQ(valueAndFlag("sadd", "i64", INT64_MAX, 1), (std::vector{0, INT32_MIN, 1, 4}));
  EXPECT_EQ(valueAndFlag("sadd", "i64", 5, -7), (std::vector{-2, -1, 0, 4}));
  EXPECT_EQ(valueAndFlag("ssub", "i64", 0, INT64_MIN), (std::vector{0, INT32_MIN, 1, 4}));
}

TEST(Translator, SaturatesAtAnyWidth) {
  EXPECT_EQ(outAfter(R"(
  %1 = call i64 @llvm.sadd.sat.i64(i64 9223372036854775800, i64 9)
  %2 = call i24 @llvm.ssub.sat.i24(i24 -8388600, i24 9)
  %3 = call i8 @llvm.sadd.sat.i8(i8 5, i8 -7)
  store i64 %1, ptr @out, align 8
  store i24 %2, ptr getelementptr (i8, ptr @out, i32 8), align 4
  store i8 %3, ptr getelementptr (i8, ptr @out, i32 12), align 4)"),
            (std::vector{-1, INT32_MAX, 0x800000, 254}));
}

TEST(Translator, ReversesSixBytes) {
  EXPECT_EQ(outAfter(fmt::format("\n  %1 = call i48 @llvm.bswap.i48(i48 {})\n  store i48 %1, ptr @out, align 8",
                                 0x010203040506)),
            (std::vector{0x04030201, 0x0605, 3, 4}));
}

TEST(Translator, SubtractsTheAddressesOfVariables) {
  EXPECT_EQ(resultOf(R"(@out = addrspace(1) externally_initialized global [4 x i32] zeroinitializer, align 4
@first = internal addrspace(3) global [6 x i32] undef, align 4
@second = internal addrspace(3) global i32 undef, align 4
define ptx_kernel void @k() {
  store i32 sub (i32 ptrtoint (ptr @out to i32), i32 ptrtoint (ptr getelementptr (i8, ptr @out, i32 12) to i32)), ptr @out, align 4
  %1 = getelementptr i8, ptr @out, i32 4
  store i32 sub (i32 ptrtoint (ptr @second to i32), i32 ptrtoint (ptr @first to i32)), ptr %1, align 4
  ret void
}
)",
                     1),
            (std::vector{-12, 24, 0, 0}));
}

TEST(Translator, RefusesIrThatIsCutShort) {
  int refused = 0;
  for (std::size_t length = 0; length < kSums.size(); ++length) {
    try {
      ir::toPtx(kSums.substr(0, length), 75, false);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Translator, RefusesInstructionsThatLackAPartOrContradictAnother) {
  for (const std::string body :
       {"  %1 = load i32", "  store i32 1", "  getelementptr ptr %0, i32 1", "  %1 = icmp eq",
        "  %1 = addrspacecast ptr %0, i32 1 to ptr", "  addrspacecast ptr %0", "  %1 = load i32, ptr %0, align 3",
        "  %1 = alloca [4294967296 x [4294967296 x i8]]", "  %1 = load i32, ptr %0\n  %1 = load [9 x i32], ptr %0"}) {
    EXPECT_THROW(ir::toPtx("define void @f(ptr %0) {\n" + body + "\n  ret void\n}\n", 75, true), Error) << body;
  }
}

TEST(Translator, NamedMetadataIsNoPlace) {
  const std::string ptx = ir::toPtx(
      "define void @f() {\n  fence seq_cst, !dbg !1\n  ret void\n}\n!1 = !DILocation(line: 4)\n!name = "
      "!DILocation(line: 7)\n",
      75, true);
  EXPECT_NE(ptx.find(".loc 1 4 "), std::string::npos);
}

TEST(Translator, RefusesAnInitialValueThatWouldFillTheMemory) {
  EXPECT_THROW(ir::toPtx("@a = global { [99999999 x i8], i8 } { [99999999 x i8] zeroinitializer, i8 1 }", 75, true),
               BadInput);
}

std::optional<ir::MendedFormat> formatOfFirstCall(const ir::Module& module) {
  const ir::Function& function = module.functions.at(0);
  return ir::formatForItsArguments(module, ir::Definitions(function), function.blocks.at(0).instructions.at(0));
}

TEST(HostCode, ScansAMemberOfAGlobalWithItsOwnWidth) {
  const ir::Module module(R"(@format = private constant [8 x i8] c"%lu %lu\00"
@sizes = global [2 x { i32, i32, i64 }] zeroinitializer
define void @f() {
  %1 = call i32 (ptr, ...) @scanf(ptr @format, ptr @sizes, ptr getelementptr (i8, ptr @sizes, i32 24))
  ret void
}
)");
  const auto mended = formatOfFirstCall(module);
  ASSERT_TRUE(mended);
  EXPECT_EQ(mended->text, "%lu %llu");
}

TEST(HostCode, PrintsTheLowHalfOfALongAsAnInt) {
  const ir::Module module(R"(@format = private constant [13 x i8] c"%p %*x %ld%c\00"
define void @f(i64 %0) {
  %2 = call i32 (ptr, ...) @printf(ptr @format, ptr getelementptr (i8, ptr @format, i32 1), i64 8, i64 %0, i64 %0, i64 65)
  ret void
}
)");
  const auto mended = formatOfFirstCall(module);
  ASSERT_TRUE(mended);
  EXPECT_EQ(mended->text, "%p %*x %lld%c");
  EXPECT_EQ(mended->narrowed, (std::vector<std::string_view>{"i64 8", "i64 %0", "i64 65"}));
}

TEST(NarrowPointers, KeepTheirWindowAndOffset) {
  for (const ptx::Window window : {ptx::Window::constant, ptx::Window::shared, ptx::Window::local}) {
    for (const int offset : {-4, 0, 1 << 20}) {
      const ptx::Word address = ptx::startOf(window) + offset;
      EXPECT_EQ(ptx::widenPointer(ptx::narrowPointer(address)), address);
    }
  }
  EXPECT_EQ(ptx::widenPointer(0xEFFFFFFF), 0xEFFFFFFF);
}

}  // namespace
}  // namespace gridlens::test
