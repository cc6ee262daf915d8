#include "values.hpp"

#include "corrie/error.hpp"
#include "formats/document.hpp"

namespace corrie::python {
namespace {

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

// Bytes that are not UTF-8, as in some file names, make the round trip.
std::string text_in(nb::handle text) {
  const nb::bytes bytes(checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape")));
  return {bytes.c_str(), bytes.size()};
}

nb::object python_text(const std::string& text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

Value number_in(nb::handle whole) {
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(whole.ptr(), &overflow);
  return overflow == 0 ? Value(number) : Value(static_cast<double>(nb::float_(whole)));
}

Value value_in(nb::handle object, std::size_t depth) {
  if (depth > max_document_depth) throw Error("a value is nested too deeply, or holds itself");
  PyObject* const raw = object.ptr();
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return number_in(object);
  if (PyFloat_Check(raw)) return PyFloat_AsDouble(raw);
  if (PyUnicode_Check(raw)) return text_in(object);
  if (PyList_Check(raw) || PyTuple_Check(raw)) {
    Value::Array items;
    for (const nb::handle item : nb::tuple(object)) items.push_back(value_in(item, depth + 1));
    return items;
  }
  if (nb::hasattr(object, "items")) {
    Value::Table members;
    for (const nb::handle item : nb::list(object.attr("items")())) {
      members.push_back({text_in(nb::str(nb::object(item[0]))), value_in(item[1], depth + 1)});
    }
    return members;
  }
  if (nb::hasattr(object, "tolist")) return value_in(object.attr("tolist")(), depth + 1);
  if (nb::hasattr(object, "__fspath__")) return value_in(object.attr("__fspath__")(), depth + 1);
  if (nb::hasattr(object, "__dataclass_fields__")) {
    return value_in(nb::module_::import_("dataclasses").attr("asdict")(object), depth + 1);
  }
  const std::string complaint = "Corrie takes numbers, text, lists and dicts, and not a " +
                                text_in(nb::type_name(object.type()));
  throw nb::type_error(complaint.c_str());
}

}  // namespace

Value from_python(nb::handle object) {
  return value_in(object, 0);
}

nb::object to_python(const Value& value) {
  if (const auto* const truth = value.get_if<bool>()) return nb::bool_(*truth);
  if (const auto* const whole = value.get_if<std::int64_t>()) return nb::int_(*whole);
  if (const auto* const number = value.get_if<double>()) return nb::float_(*number);
  if (const auto* const text = value.get_if<std::string>()) return python_text(*text);
  if (const auto* const items = value.get_if<Value::Array>()) {
    nb::list list;
    for (const Value& item : *items) list.append(to_python(item));
    return list;
  }
  if (const auto* const members = value.get_if<Value::Table>()) {
    nb::dict table;
    for (const auto& [key, member] : *members) table[python_text(key)] = to_python(member);
    return table;
  }
  return nb::none();
}

nb::object to_python(const std::vector<Entity>& entities) {
  std::vector<std::int64_t> ids;
  ids.reserve(entities.size());
  for (const Entity entity : entities) ids.push_back(static_cast<std::int64_t>(entity.id()));
  return to_numpy(std::move(ids), {entities.size()});
}

}  // namespace corrie::python
