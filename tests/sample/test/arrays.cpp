// Map, reverse, transpose, reduce, scan and find-all against the host.
#include "../src/queue.h"
#include "test.h"

#include <algorithm>
#include <limits>

namespace
{

struct Shape {
    size_t rows, columns;
};

const std::vector<Shape> flat = {{1, 0},    {1, 1},    {1, 3},     {1, 32},     {1, 33},
                                 {1, 1000}, {1, 4097}, {1, 32768}, {1, 3000007}};
const std::vector<Shape> matrices = {
    {0, 0},    {0, 5},      {5, 0},      {1, 1},      {1, 77},    {77, 1},     {33, 31},  {65, 129},
    {68, 132}, {512, 1000}, {3, 100003}, {100003, 3}, {5000, 70}, {131, 8200}, {5, 9004}, {9004, 7},
    {8, 2050}, {1030, 36},  {13, 777},   {777, 13},   {30, 2052}, {2100, 2}};

// A float sum of small whole numbers is exact in any order, so there one lost element shows.
template <class T> struct Case : Shape {
    static constexpr bool real = std::is_same_v<T, float>;
    static constexpr sample_type type = real ? SAMPLE_FLOAT32 : SAMPLE_INT64;
    using Value = T;
    using Wide = std::conditional_t<real, double, int64_t>;
    using Wrapping = std::conditional_t<real, double, uint64_t>;
    size_t n, out_shift;
    bool whole;
    std::vector<T> in;

    static Wide apply(sample_function function, Wide x)
    {
        if (function == SAMPLE_NEGATE || (function == SAMPLE_ABS && x < 0))
            return -Wrapping(x);
        return function == SAMPLE_SQUARE ? Wrapping(x) * Wrapping(x) : x;
    }

    // A running result, and how far a float32 one may be from it.
    struct Total {
        sample_operator op;
        double tolerance;
        Wide value = op == SAMPLE_SUM   ? 0
                     : real             ? Wide(op == SAMPLE_MIN ? INFINITY : -INFINITY)
                     : op == SAMPLE_MIN ? INT64_MAX
                                        : INT64_MIN;
        double magnitude = 0;

        void add(Wide x)
        {
            magnitude += std::fabs(x);
            value = op == SAMPLE_SUM   ? Wide(Wrapping(value) + Wrapping(x))
                    : op == SAMPLE_MIN ? std::min(value, x)
                                       : std::max(value, x);
        }

        bool matches(T got) const
        {
            return real && op == SAMPLE_SUM ? std::fabs(got - value) <= tolerance * magnitude
                                            : got == T(value);
        }
    };

    Total total(sample_operator op) const
    {
        return {op, whole ? 0 : 2e-6};
    }

    size_t lines(sample_axis axis) const
    {
        return axis == SAMPLE_EACH_ROW ? rows : columns;
    }

    size_t line_of(sample_axis axis, size_t i) const
    {
        return axis == SAMPLE_EACH_ROW ? i / columns : i % columns;
    }
};

template <class T, class Body> void each_case(const std::vector<Shape> &shapes, Body body)
{
    const size_t shifts[][2] = {{0, 0}, {1, 0}, {0, 3}};
    for (Shape shape : shapes) {
        for (int variant = 0; variant < 4; variant++) {
            auto [in_shift, out_shift] = shifts[variant % 3];
            Case<T> c{shape, shape.rows * shape.columns, out_shift, variant < 2, {}};
            c.in.resize(c.n);
            for (T &x : c.in)
                x = c.whole  ? T(int(random_bits() % 5) - 2)
                    : c.real ? T(random_real())
                             : T(int64_t(random_bits()));
            describe("%s, %zu x %zu, variant %d", c.real ? "float32" : "int64", c.rows, c.columns,
                     variant);
            Buffer<T> in(c.in, in_shift);
            body(c, in);
        }
    }
}

template <class Body> void both_types(const std::vector<Shape> &shapes, Body body)
{
    each_case<float>(shapes, body);
    each_case<int64_t>(shapes, body);
}

template <class T> Buffer<T> output(const Case<T> &c, size_t n)
{
    return Buffer<T>(n, c.out_shift);
}

constexpr sample_function functions[] = {SAMPLE_IDENTITY, SAMPLE_NEGATE, SAMPLE_ABS, SAMPLE_SQUARE};
constexpr sample_operator operators[] = {SAMPLE_SUM, SAMPLE_MIN, SAMPLE_MAX};

template <class T>
void check_reduced(const Case<T> &c, sample_function function, sample_operator op, sample_axis axis,
                   const Buffer<T> &out)
{
    std::vector totals(c.lines(axis), c.total(op));
    for (size_t i = 0; i < c.n; i++)
        totals[c.line_of(axis, i)].add(c.apply(function, c.in[i]));
    auto got = out.read();
    for (size_t line = 0; line < totals.size(); line++)
        CHECK(totals[line].matches(got[line]));
}

template <class T>
void check_scanned(const Case<T> &c, sample_operator op, sample_axis axis, const Buffer<T> &out)
{
    std::vector totals(c.lines(axis), c.total(op));
    auto got = out.read();
    for (size_t i = 0; i < c.n; i++) {
        auto &total = totals[c.line_of(axis, i)];
        total.add(c.in[i]);
        CHECK(total.matches(got[i]));
    }
}

} // namespace

TEST(map)
{
    both_types(flat, [](auto &c, auto &in) {
        for (auto function : functions) {
            auto fresh = output(c, c.n);
            auto &out = function == SAMPLE_SQUARE ? in : fresh; // the last is in place
            OK(sample_map(queue, c.type, function, in.data, c.n, out.data));
            auto got = out.read();
            for (size_t i = 0; i < c.n; i++)
                CHECK(got[i] == decltype(+got[i])(c.apply(function, c.in[i])));
        }
    });
}

TEST(reverse)
{
    both_types(flat, [](auto &c, auto &in) {
        auto out = output(c, c.n);
        OK(sample_reverse(queue, c.type, in.data, c.n, out.data));
        CHECK(std::equal(c.in.rbegin(), c.in.rend(), out.read().begin()));
    });
}

TEST(transpose)
{
    both_types(matrices, [](auto &c, auto &in) {
        auto out = output(c, c.n);
        OK(sample_transpose(queue, c.type, in.data, c.rows, c.columns, out.data));
        auto got = out.read();
        for (size_t i = 0; i < c.n; i++)
            CHECK(got[i % c.columns * c.rows + i / c.columns] == c.in[i]);
    });
}

TEST(reduce)
{
    both_types(flat, [](auto &c, auto &in) {
        for (auto op : operators) {
            for (auto function : functions) {
                auto out = output(c, 1);
                OK(function ? sample_map_reduce(queue, c.type, function, op, in.data, c.n, out.data)
                            : sample_reduce(queue, c.type, op, in.data, c.n, out.data));
                check_reduced(c, function, op, SAMPLE_EACH_ROW, out);
            }
        }
    });
    both_types(matrices, [](auto &c, auto &in) {
        for (auto axis : {SAMPLE_EACH_ROW, SAMPLE_EACH_COLUMN}) {
            for (auto op : operators) {
                auto function = functions[random_bits() % 4];
                auto out = output(c, c.lines(axis));
                OK(sample_reduce_matrix(queue, c.type, function, op, axis, in.data, c.rows,
                                        c.columns, out.data));
                check_reduced(c, function, op, axis, out);
            }
        }
    });

    describe("NaN is passed over");
    Buffer<float> in({NAN, 2, NAN, -3, NAN}), out(2);
    OK(sample_reduce(queue, SAMPLE_FLOAT32, SAMPLE_MIN, in.data, in.size, out.data));
    OK(sample_reduce(queue, SAMPLE_FLOAT32, SAMPLE_MAX, in.data, in.size, out.data + 1));
    CHECK(out.read() == std::vector<float>({-3, 2}));
}

TEST(scan)
{
    both_types(flat, [](auto &c, auto &in) {
        for (auto op : operators) {
            auto out = output(c, c.n);
            OK(sample_scan(queue, c.type, op, in.data, c.n, out.data));
            check_scanned(c, op, SAMPLE_EACH_ROW, out);
        }
    });
    auto shapes = matrices; // and those around where the method changes
    shapes.insert(shapes.end(),
                  {{256, 20}, {257, 20}, {513, 20}, {3, 4096}, {3, 4098}, {3, 8192}, {3, 8196}});
    both_types(shapes, [](auto &c, auto &in) {
        for (auto axis : {SAMPLE_EACH_ROW, SAMPLE_EACH_COLUMN}) {
            for (auto op : operators) {
                auto out = output(c, c.n);
                OK(sample_scan_matrix(queue, c.type, op, axis, in.data, c.rows, c.columns,
                                      out.data));
                check_scanned(c, op, axis, out);
            }
            OK(sample_scan_matrix(queue, c.type, SAMPLE_SUM, axis, in.data, c.rows, c.columns,
                                  in.data));
            check_scanned(c, SAMPLE_SUM, axis, in);
            in.write(c.in);
        }
    });
}

TEST(find_all)
{
    auto shapes = flat;
    shapes.insert(shapes.end(), {{1, 1 << 22}, {1, (1 << 22) + 1}}); // where the method changes
    both_types(shapes, [](auto &c, auto &in) {
        std::vector<int64_t> hits;
        for (size_t i = 0; i < c.n; i++)
            if (c.in[i] != 0)
                hits.push_back(i);
        for (size_t capacity : {c.n, hits.size() / 2, size_t(0)}) {
            Buffer<int64_t> indices(capacity, c.out_shift), count(1);
            OK(sample_find_all(queue, c.type, in.data, c.n, indices.data, capacity, count.data));
            CHECK(count.read()[0] == int64_t(hits.size()));
            auto got = indices.read();
            for (size_t i = 0; i < capacity; i++)
                CHECK(i < hits.size() ? got[i] == hits[i] : indices.poisoned(got[i]));
        }
    });
}

// Scans leave their totals in the queue, where a later one must not take them for its own.
TEST(replay)
{
    constexpr size_t n = 1 << 20, few = 5000; // but too many for one group
    Buffer<int64_t> in(n), sums(n);
    sample_queue *fresh;
    OK(sample_queue_create(&fresh, stream));
    auto scan = [&](size_t length) {
        OK(sample_scan(fresh, SAMPLE_INT64, SAMPLE_SUM, in.data, length, sums.data));
    };
    auto check = [&](int64_t value, auto start) {
        in.write(std::vector(n, value));
        start();
        int64_t expected = 0;
        for (int64_t got : sums.read())
            CHECK(got == (expected += value));
    };
    check(-1, [&] { scan(n); });

    describe("when the stamps come round again");
    for (size_t i = 0; i < fresh->notices.size / sizeof(uint64_t); i++)
        scan(few);
    const uint64_t launches = uint64_t(1) << 30 << 32;
    OK(cudaMemcpyAsync(fresh->notices.data, &launches, sizeof launches, cudaMemcpyDefault, stream));
    check(-2, [&] { scan(n); });

    describe("in a graph");
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    scan(n);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiateWithFlags(&replay, graph, 0));
    for (int i = 1; i <= 9; i++)
        check(i, [&] { OK(cudaGraphLaunch(replay, stream)); });
    OK(cudaGraphExecDestroy(replay));
    OK(cudaGraphDestroy(graph));
    sample_queue_destroy(fresh);
}
