// Past 2^31 elements. Inputs are a function of the index, so the host holds one piece at a time.
#include "test.h"

#include <algorithm>
#include <cuda_fp16.h>

namespace
{

constexpr size_t piece = 1 << 22;

// Whole numbers from -3 to 3 with mean 0, whose sums stay exact in float32.
struct Input {
    uint64_t salt = random_bits();

    int operator()(uint64_t i) const
    {
        uint64_t mixed = (i ^ salt) * 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
        return int(mixed >> 62) - int(mixed >> 60 & 3);
    }

    template <class T> void fill(Buffer<T> &buffer) const
    {
        std::vector<T> values;
        for (size_t at = 0; at < buffer.size; at += piece) {
            values.resize(std::min(piece, buffer.size - at));
            for (size_t i = 0; i < values.size(); i++)
                values[i] = T(float((*this)(at + i)));
            buffer.write(values, at);
        }
    }
};

// Checks the first piece, the last, and those around 2^31, then poisons the buffer again.
template <class Expected> void check_pieces(Buffer<float> &out, Expected expected)
{
    for (size_t at : {size_t(0), (size_t(1) << 31) - piece / 2, out.size - piece})
        for (float got : out.read(at, piece))
            CHECK(got == expected(at++));
    out.check_guards();
    OK(cudaMemsetAsync(out.data, 0xff, out.size * sizeof(float), stream));
}

} // namespace

TEST(large_arrays)
{
    constexpr size_t rows = 32771, columns = 65921, n = rows * columns;
    static_assert(n > (size_t(1) << 31) + 2 * piece);
    constexpr sample_type type = SAMPLE_FLOAT32;
    Buffer<float> in(n), out(n);
    Input x;
    x.fill(in);

    // One pass gives every total that is needed, and the sum before each row.
    std::vector<int> before_row(rows + 1), column_sums(columns);
    int64_t nonzero = 0;
    for (size_t row = 0; row < rows; row++) {
        int sum = before_row[row];
        for (size_t column = 0; column < columns; column++) {
            int value = x(row * columns + column);
            sum += value;
            column_sums[column] += value;
            nonzero += value != 0;
        }
        before_row[row + 1] = sum;
    }

    describe("map, reverse, transpose and uniform");
    OK(sample_map(queue, type, SAMPLE_NEGATE, in.data, n, out.data));
    check_pieces(out, [&](size_t i) { return -x(i); });
    OK(sample_reverse(queue, type, in.data, n, out.data));
    check_pieces(out, [&](size_t i) { return x(n - 1 - i); });
    OK(sample_transpose(queue, type, in.data, rows, columns, out.data));
    check_pieces(out, [&](size_t i) { return x(i % rows * columns + i / rows); });
    OK(sample_uniform(queue, x.salt, 0, n, out.data));
    check_pieces(out, [&](size_t i) { return (philox_word(x.salt, i) >> 8) * 0x1p-24f; });

    describe("normal");
    Buffer<float> tail(piece);
    OK(sample_normal(queue, x.salt, 0, n, out.data));
    OK(sample_normal(queue, x.salt, n - piece, piece, tail.data));
    CHECK(out.read(n - piece, piece) == tail.read());

    describe("reduce");
    Buffer<float> sum(1), by_row(rows), by_column(columns);
    OK(sample_reduce(queue, type, SAMPLE_SUM, in.data, n, sum.data));
    CHECK(sum.read()[0] == before_row[rows]);
    OK(sample_reduce_matrix(queue, type, SAMPLE_IDENTITY, SAMPLE_SUM, SAMPLE_EACH_ROW, in.data,
                            rows, columns, by_row.data));
    auto row_sums = by_row.read();
    for (size_t row = 0; row < rows; row++)
        CHECK(row_sums[row] == before_row[row + 1] - before_row[row]);
    OK(sample_reduce_matrix(queue, type, SAMPLE_IDENTITY, SAMPLE_SUM, SAMPLE_EACH_COLUMN, in.data,
                            rows, columns, by_column.data));
    CHECK(std::equal(column_sums.begin(), column_sums.end(), by_column.read().begin()));

    describe("scan");
    auto check_row = [&](size_t row, int running) {
        size_t i = row * columns;
        for (float got : out.read(i, columns))
            CHECK(got == (running += x(i++)));
    };
    OK(sample_scan(queue, type, SAMPLE_SUM, in.data, n, out.data));
    for (size_t row = 0; row < rows; row += 10)
        check_row(row, before_row[row]);
    OK(sample_scan_matrix(queue, type, SAMPLE_SUM, SAMPLE_EACH_ROW, in.data, rows, columns,
                          out.data));
    check_row(rows - 1, 0);
    OK(sample_scan_matrix(queue, type, SAMPLE_SUM, SAMPLE_EACH_COLUMN, in.data, rows, columns,
                          out.data));
    CHECK(
        std::equal(column_sums.begin(), column_sums.end(), out.read(n - columns, columns).begin()));
    out.check_guards();

    describe("find-all");
    Buffer<int64_t> indices(3), count(1);
    OK(sample_find_all(queue, type, in.data, n, nullptr, 0, count.data));
    CHECK(count.read()[0] == nonzero);
    const std::vector<int64_t> places = {7, int64_t(1) << 31, n - 1};
    OK(cudaMemsetAsync(in.data, 0, n * sizeof(float), stream));
    for (int64_t place : places)
        in.write({1}, place);
    OK(sample_find_all(queue, type, in.data, n, indices.data, indices.size, count.data));
    CHECK(count.read()[0] == 3 && indices.read() == places);
}

TEST(large_gemm)
{
    tensor_core_capability();
    constexpr int side = 46464, depth = 24;
    Buffer<__half> a(side * depth), b(side * depth);
    Input x, y;
    x.fill(a);
    y.fill(b);
    for (size_t shift : {0, 1}) { // for each kernel
        Buffer<float> c(size_t(side) * side, shift);
        sample_gemm_problem p{side,   side,   depth,  false, true,  1,    0,
                              a.data, b.data, c.data, depth, depth, side, SAMPLE_FLOAT32};
        OK(sample_gemm(queue, &p));
        check_pieces(c, [&](size_t i) {
            int sum = 0;
            for (int k = 0; k < depth; k++)
                sum += x(i / side * depth + k) * y(i % side * depth + k);
            return sum;
        });
    }
}
