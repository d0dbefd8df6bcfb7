#include "kernels/kernels.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings/bindings.hpp"
#include "kernels/residual_network.hpp"

namespace alphago {
namespace {

using Boards = In<float, 4>;

template <int Dimensions>
using Filled = nb::ndarray<float, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <typename Array>
void require_shape(const Array& array, std::initializer_list<int> shape) {
  const bool fits = std::ranges::equal(std::span(array.shape_ptr(), array.ndim()), shape);
  require(fits, "the arrays of a layer do not fit each other");
}

template <typename Array>
void require_boards(const Array& array, const LayerShape& shape, int channels) {
  require_shape(array, {shape.positions, shape.tiling.size, shape.tiling.size, channels});
}

LayerShape shape_of(const Boards& in, std::size_t outputs) {
  require(has_kernels(), "the training layer needs AVX2 or NEON");
  require(in.shape(3) > 0 && outputs > 0 && in.shape(3) % kSlab == 0 && outputs % kSlab == 0,
          "the channels must be a multiple of 16");
  const LayerShape shape{Tiling(Board(static_cast<int>(in.shape(1))).size()),
                         static_cast<int>(in.shape(0)), static_cast<int>(in.shape(3)),
                         static_cast<int>(outputs)};
  require_boards(in, shape, shape.inputs);
  return shape;
}

Out<float> winograd_taps(int size) {
  const Tiling tiling(Board(size).size());
  std::vector<float> factors;
  for (int product = 0; product < tiling.products(); ++product) {
    for (const float factor : tiling.taps(product)) factors.push_back(factor);
  }
  return to_numpy(std::move(factors), {static_cast<std::size_t>(tiling.products()), 9});
}

void forward(const Boards& in, const In<float, 3>& filters, const In<float, 2>& bias,
             const std::optional<Boards>& shortcut, const Filled<4>& out) {
  const LayerShape shape = shape_of(in, out.shape(3));
  require_shape(filters, {shape.tiling.products(), shape.inputs, shape.outputs});
  require_shape(bias, {shape.positions, shape.outputs});
  require_boards(out, shape, shape.outputs);
  if (shortcut) require_boards(*shortcut, shape, shape.outputs);
  const ForwardPass pass{in.data(), filters.data(), bias.data(),
                         shortcut ? shortcut->data() : nullptr, out.data()};
  without_gil([&] { kernels().forward(shape, pass); });
}

Out<float> backward(const Boards& in, const In<float, 3>& turned_filters,
                    const Boards& out_gradient, const std::optional<Filled<4>>& in_gradient,
                    bool accumulates, const In<float, 2>& offset, const Filled<2>& bias_gradient,
                    bool in_bf16) {
  const LayerShape shape = shape_of(in, out_gradient.shape(3));
  require_shape(turned_filters, {shape.tiling.products(), shape.outputs, shape.inputs});
  require_shape(offset, {shape.positions, shape.inputs});
  require_shape(bias_gradient, {shape.positions, shape.inputs});
  require_boards(out_gradient, shape, shape.outputs);
  if (in_gradient) require_boards(*in_gradient, shape, shape.inputs);
  std::vector<float> turned_gradient(turned_filters.size());
  const BackwardPass pass{in.data(),
                          turned_filters.data(),
                          out_gradient.data(),
                          turned_gradient.data(),
                          in_gradient ? in_gradient->data() : nullptr,
                          accumulates,
                          offset.data(),
                          bias_gradient.data(),
                          in_bf16};
  without_gil([&] { kernels().backward(shape, pass); });
  return to_numpy(std::move(turned_gradient),
                  {turned_filters.shape(0), out_gradient.shape(3), in.shape(3)});
}

using AnyShape = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;

void construct(ResidualNetwork* self, int size, const std::map<std::string, AnyShape>& arrays) {
  Tensors tensors;
  for (const auto& [name, array] : arrays) tensors[name] = as_span(array);
  new (self) ResidualNetwork(size, tensors);
}

nb::dict evaluate(const ResidualNetwork& network, const In<PlaneBits, 3>& planes,
                  const In<float>& komi) {
  auto outputs = without_gil([&] { return network.evaluate(as_span(planes), as_span(komi)); });
  const std::size_t area = static_cast<std::size_t>(network.size()) * network.size();
  nb::dict named;
  named["logits"] = to_numpy(std::move(outputs.logits), {komi.size(), area + 1});
  named["values"] = to_numpy(std::move(outputs.values));
  named["leads"] = to_numpy(std::move(outputs.leads));
  named["ownership"] = to_numpy(std::move(outputs.ownership), {komi.size(), area});
  return named;
}

}  // namespace

void bind_kernels(nb::module_& module) {
  using nb::literals::operator""_a;
  module.def("has_kernels", &has_kernels);
  module.def("allow_avx512", &allow_avx512);
  nb::class_<ResidualNetwork>(module, "ResidualNetwork")
      .def("__init__", &construct, "size"_a, "tensors"_a)
      .def("evaluate", &evaluate, "planes"_a, "komi"_a);
  module.def("winograd_taps", &winograd_taps, "size"_a);
  module.def("layer_forward", &forward, "features"_a, "filters"_a, "bias"_a, "shortcut"_a.none(),
             "out"_a.noconvert());
  module.def("layer_backward", &backward, "features"_a, "turned_filters"_a, "out_gradient"_a,
             "in_gradient"_a.noconvert().none(), "accumulates"_a, "offset"_a,
             "bias_gradient"_a.noconvert(), "in_bf16"_a);
}

}  // namespace alphago
