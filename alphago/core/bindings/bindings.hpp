// What the binding files share: array types, and one entry point for each subject.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "board/position.hpp"

namespace alphago {

namespace nb = nanobind;

template <typename T, int Dimensions = 1>
using In = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <typename T>
using Out = nb::ndarray<nb::numpy, T>;

// Hands the vector's memory to NumPy. The GIL must be held.
template <typename T>
Out<T> to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto kept = std::make_unique<std::vector<T>>(std::move(values));
  T* data = kept->data();
  const nb::capsule owner(
      kept.release(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return Out<T>(data, shape, owner);
}

template <typename T>
Out<T> to_numpy(std::vector<T> values) {
  const std::size_t length = values.size();
  return to_numpy(std::move(values), {length});
}

template <typename Array>
auto as_span(const Array& array) {
  return std::span(array.data(), array.size());
}

// Runs `work` with the GIL released, and returns its result.
template <typename Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline Colour colour_from_sign(int colour) {
  require(colour == 1 || colour == -1, "a colour is 1 for Black or -1 for White");
  return colour == 1 ? kBlack : kWhite;
}

// A Python list of positions, which are not copied.
using Positions = std::vector<const Position*>;

inline std::size_t common_size(const Positions& positions) {
  require(!positions.empty(), "there are no positions");
  for (const Position* position : positions) {
    require(position != nullptr && position->size() == positions[0]->size(),
            "the positions must have one board size");
  }
  return positions[0]->size();
}

template <typename T = std::int8_t, typename Value>
Out<T> board_array(const Board& board, const Grid<Value>& grid) {
  std::vector<T> values;
  board.each_point([&](Point point) { values.push_back(static_cast<T>(grid[point])); });
  const auto size = static_cast<std::size_t>(board.size());
  return to_numpy(std::move(values), {size, size});
}

void bind_counting(nb::module_& module);
void bind_board(nb::module_& module);
void bind_features(nb::module_& module);
void bind_rollouts(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_search(nb::module_& module);
void bind_games(nb::module_& module);

}  // namespace alphago
