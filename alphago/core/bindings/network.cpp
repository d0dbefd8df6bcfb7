#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "kernels.hpp"
#include "residual_network.hpp"

namespace alphago {
namespace {

using AnyShape = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;

void construct(ResidualNetwork* self, int size, const std::map<std::string, AnyShape>& arrays) {
  Tensors tensors;
  for (const auto& [name, array] : arrays) tensors[name] = as_span(array);
  new (self) ResidualNetwork(size, tensors);
}

nb::tuple evaluate(const ResidualNetwork& network, const In<PlaneBits, 3>& planes,
                   const In<float>& komi) {
  auto outputs = without_gil([&] { return network.evaluate(as_span(planes), as_span(komi)); });
  const std::size_t area = static_cast<std::size_t>(network.size()) * network.size();
  return nb::make_tuple(to_numpy(std::move(outputs.logits), {komi.size(), area + 1}),
                        to_numpy(std::move(outputs.values)),
                        to_numpy(std::move(outputs.ownership), {komi.size(), area}));
}

}  // namespace

void bind_network(nb::module_& module) {
  using nb::literals::operator""_a;
  module.def("processor_has_avx2", &processor_has_avx2);
  module.def("allow_avx512", &allow_avx512);
  nb::class_<ResidualNetwork>(module, "ResidualNetwork")
      .def("__init__", &construct, "size"_a, "tensors"_a)
      .def("evaluate", &evaluate, "planes"_a, "komi"_a);
}

}  // namespace alphago
