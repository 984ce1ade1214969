/* The kernel as a Python type. _kernel.pyi and layout.py describe what it takes and gives. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "matches.h"
#include "tokens.h"

#define MOST_METRICS 16
#define COPY_ORDERS 3
enum { LCS = -1, UNION_LCS = -2 };
enum { NOTES, SUMMARY_LENGTH, REFERENCE_LENGTH, SUMMARY_SENTENCES, REFERENCE_SENTENCES, COPIED,
       MATCHED = COPIED + COPY_ORDERS };

typedef struct {
    PyObject_HEAD
    Tokenizer tokenizer;
    Pair pair;
    Text summary, other;
    int metrics[MOST_METRICS], metric_count, highest_order, busy;
    size_t max_tokens;
    PyObject *exceptions, *splitter;
    PyThreadState *released;
} Kernel;

static PyObject *decode(const u8 *bytes, size_t length) {
    u8 *plain = malloc(length + 1), *out = plain;
    if (!plain) return PyErr_NoMemory();
    for (size_t i = 0; i < length; i++) *out++ = bytes[i] == ESCAPE ? bytes[++i] & 63 : bytes[i];
    PyObject *text = PyUnicode_DecodeUTF8((const char *)plain, out - plain, "surrogatepass");
    free(plain);
    return text;
}

static int add_pieces(Tokenizer *tokenizer, PyObject *pieces) {
    if (!PyTuple_Check(pieces)) return PyErr_SetString(PyExc_TypeError, "pieces must be a tuple"), PYTHON_ERROR;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(pieces); i++) {
        const char *token;
        Py_ssize_t length;
        int kind;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(pieces, i), "y#i", &token, &length, &kind)) return PYTHON_ERROR;
        TRY(tokenizer_add_piece(tokenizer, (const u8 *)token, (size_t)length, (u32)kind));
    }
    return OK;
}

static int ask_splitter(Tokenizer *tokenizer, size_t from, size_t start, size_t end, size_t to, int in_context) {
    Kernel *self = tokenizer->owner;
    const u8 *text = tokenizer->folded.at;
    if (self->released) PyEval_RestoreThread(self->released);
    PyObject *pieces = in_context
        ? PyObject_CallFunction(self->splitter, "NNN", decode(text + start, end - start),
                                decode(text + from, start - from), decode(text + end, to - end))
        : PyObject_CallFunction(self->splitter, "N", decode(text + start, end - start));
    int status = pieces ? add_pieces(tokenizer, pieces) : PYTHON_ERROR;
    Py_XDECREF(pieces);
    if (self->released) self->released = PyEval_SaveThread();
    return status;
}

static int forget_words(Kernel *self) {
    PyObject *word, *stem;
    Py_ssize_t position = 0, length, size;
    TRY(tokenizer_reset(&self->tokenizer));
    while (PyDict_Next(self->exceptions, &position, &word, &stem)) {
        const char *key = PyUnicode_AsUTF8AndSize(word, &length);
        const char *value = key ? PyUnicode_AsUTF8AndSize(stem, &size) : NULL;
        if (!value) return PYTHON_ERROR;
        TRY(tokenizer_add_exception(&self->tokenizer, (const u8 *)key, length, (const u8 *)value, size));
    }
    return OK;
}

static PyObject *fail(Kernel *self, int status) {
    /* Half-learnt words are dropped: the next call starts afresh. */
    table_free(&self->tokenizer.words);
    self->busy = 0;
    return status == NO_MEMORY ? PyErr_NoMemory() : NULL;
}

static int begin(Kernel *self) {
    if (self->busy) return PyErr_SetString(PyExc_RuntimeError, "a kernel serves one thread at a time"), -1;
    int status = tokenizer_is_full(&self->tokenizer) ? forget_words(self) : OK;
    if (status < 0) return fail(self, status), -1;
    self->busy = 1;
    return 0;
}

static int view(PyObject *text, Characters *characters) {
    if (!PyUnicode_Check(text)) return PyErr_SetString(PyExc_TypeError, "texts must be strings"), -1;
#if PY_VERSION_HEX < 0x030c0000
    if (PyUnicode_READY(text) < 0) return -1;
#endif
    *characters = (Characters){PyUnicode_DATA(text), (size_t)PyUnicode_GET_LENGTH(text), PyUnicode_KIND(text),
                               PyUnicode_IS_ASCII(text)};
    return 0;
}

static void cut(Text *text, size_t tokens) {
    text->tokens.size = tokens;
    while (text->ends.size > 1 && text->ends.at[text->ends.size - 2] >= tokens) text->ends.size--;
    text->ends.at[text->ends.size - 1] = (u32)tokens;
}

/* `texts` is the summary, the reference and the article, whose data is NULL if there is none. */
static int count_row(Kernel *self, const Characters *texts, u32 *row) {
    Tokenizer *tokenizer = &self->tokenizer;
    int notes = tokenize(tokenizer, texts[0], &self->summary);
    TRY(notes);
    int other_notes = tokenize(tokenizer, texts[1], &self->other);
    TRY(other_notes);
    row[NOTES] = (u32)((notes & ~MARKED) | (other_notes & (DROPPED_LETTERS | TOO_LONG)));
    if (row[NOTES] & TOO_LONG) return OK;
    if (self->max_tokens && self->summary.tokens.size > self->max_tokens) {
        cut(&self->summary, self->max_tokens);
        row[NOTES] |= CUT;
    }
    row[SUMMARY_LENGTH] = (u32)self->summary.tokens.size;
    row[REFERENCE_LENGTH] = (u32)self->other.tokens.size;
    row[SUMMARY_SENTENCES] = (u32)self->summary.ends.size;
    row[REFERENCE_SENTENCES] = (u32)self->other.ends.size;

    u32 ngrams[HIGHEST_ORDER];
    TRY(pair_prepare(&self->pair, &self->summary, &self->other, tokenizer->name_ends.size));
    if (self->highest_order) TRY(count_ngrams(&self->pair, self->highest_order, 1, ngrams));
    for (int i = 0; i < self->metric_count; i++) {
        if (self->metrics[i] == LCS) TRY(count_lcs(&self->pair, row + MATCHED + i));
        else if (self->metrics[i] == UNION_LCS) TRY(count_union_lcs(&self->pair, row + MATCHED + i));
        else row[MATCHED + i] = ngrams[self->metrics[i] - 1];
    }
    if (!texts[2].data) return OK;
    TRY(other_notes = tokenize(tokenizer, texts[2], &self->other));
    row[NOTES] |= other_notes & TOO_LONG;
    TRY(pair_prepare(&self->pair, &self->summary, &self->other, tokenizer->name_ends.size));
    return count_ngrams(&self->pair, COPY_ORDERS, 0, row + COPIED);
}

static PyObject *Kernel_count(Kernel *self, PyObject *args) {
    /* Tuples cannot change, so their strings stay alive while the GIL is released. */
    PyObject *sides[3], *counts = NULL;
    if (!PyArg_ParseTuple(args, "O!O!O!", &PyTuple_Type, &sides[0], &PyTuple_Type, &sides[1], &PyTuple_Type, &sides[2]))
        return NULL;
    Py_ssize_t rows = PyTuple_GET_SIZE(sides[0]), width = MATCHED + self->metric_count;
    if (PyTuple_GET_SIZE(sides[1]) != rows || (PyTuple_GET_SIZE(sides[2]) && PyTuple_GET_SIZE(sides[2]) != rows))
        return PyErr_Format(PyExc_ValueError, "the texts must be equal in number");
    Characters *texts = calloc((size_t)rows * 3 + 1, sizeof *texts);
    u32 *table = calloc((size_t)(rows * width) + 1, sizeof *table);
    int status = texts && table ? OK : (PyErr_NoMemory(), -1);
    for (int side = 0; side < 3; side++) {
        for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(sides[side]) && status == OK; i++) {
            PyObject *text = PyTuple_GET_ITEM(sides[side], i);
            if (side < 2 || text != Py_None) status = view(text, &texts[3 * i + side]);
        }
    }
    if (status == OK && begin(self) == 0) {
        self->released = PyEval_SaveThread();
        for (Py_ssize_t i = 0; i < rows && status == OK; i++) status = count_row(self, texts + 3 * i, table + i * width);
        PyEval_RestoreThread(self->released);
        self->released = NULL;
        self->busy = 0;
        counts = status < 0 ? fail(self, status) : PyBytes_FromStringAndSize((char *)table, rows * width * 4);
    }
    free(texts);
    free(table);
    return counts;
}

static PyObject *make_score(PyTypeObject *type, int metric, const u32 *row, u32 matched) {
    u32 lost = metric > 0 ? (u32)metric - 1 : 0;
    double precision = matched ? (double)matched / (row[SUMMARY_LENGTH] - lost) : 0;
    double recall = matched ? (double)matched / (row[REFERENCE_LENGTH] - lost) : 0;
    double values[] = {precision, recall, matched ? 2 * precision * recall / (precision + recall) : 0};
    PyObject *plain = Py_BuildValue("((ddd))", values[0], values[1], values[2]);
    PyObject *score = plain ? PyTuple_Type.tp_new(type, plain, NULL) : NULL;
    Py_XDECREF(plain);
    return score;
}

/* Keeps the GIL: for one pair, releasing it costs more than it gives, and threads can then share a scorer. */
static PyObject *Kernel_score(Kernel *self, PyObject *args) {
    PyObject *summary, *reference, *names;
    PyTypeObject *type;
    Characters texts[3] = {{0}};
    u32 row[MATCHED + MOST_METRICS] = {0};
    if (!PyArg_ParseTuple(args, "OOO!O!", &summary, &reference, &PyTuple_Type, &names, &PyType_Type, &type)) return NULL;
    if (PyTuple_GET_SIZE(names) != self->metric_count || !PyType_IsSubtype(type, &PyTuple_Type))
        return PyErr_Format(PyExc_TypeError, "give a name for each metric, and a tuple type");
    if (view(summary, &texts[0]) < 0 || view(reference, &texts[1]) < 0 || begin(self) < 0) return NULL;
    int status = count_row(self, texts, row);
    if (status < 0) return fail(self, status);
    self->busy = 0;
    if (row[NOTES] & TOO_LONG) Py_RETURN_NONE;
    PyObject *scores = PyDict_New();
    for (int i = 0; scores && i < self->metric_count; i++) {
        PyObject *score = make_score(type, self->metrics[i], row, row[MATCHED + i]);
        if (!score || PyDict_SetItem(scores, PyTuple_GET_ITEM(names, i), score) < 0) Py_CLEAR(scores);
        Py_XDECREF(score);
    }
    return scores;
}

static PyObject *Kernel_sentences(Kernel *self, PyObject *text) {
    Characters characters;
    if (view(text, &characters) < 0 || begin(self) < 0) return NULL;
    int status = tokenize(&self->tokenizer, characters, &self->summary);
    if (status < 0) return fail(self, status);
    const Ids *name_ends = &self->tokenizer.name_ends, *ends = &self->summary.ends;
    PyObject *sentences = PyList_New((Py_ssize_t)ends->size);
    for (size_t sentence = 0, i = 0; sentences && sentence < ends->size; sentence++) {
        PyObject *tokens = PyList_New((Py_ssize_t)(ends->at[sentence] - i));
        for (Py_ssize_t place = 0; tokens && i < ends->at[sentence]; i++, place++) {
            u32 id = self->summary.tokens.at[i], start = id ? name_ends->at[id - 1] : 0;
            PyObject *token = decode(self->tokenizer.names.keys.at + start, name_ends->at[id] - start);
            if (token) PyList_SET_ITEM(tokens, place, token);
            else Py_CLEAR(tokens);
        }
        if (tokens) PyList_SET_ITEM(sentences, (Py_ssize_t)sentence, tokens);
        else Py_CLEAR(sentences);
    }
    self->busy = 0;
    return sentences;
}

static void Kernel_dealloc(Kernel *self) {
    tokenizer_free(&self->tokenizer);
    pair_free(&self->pair);
    free(self->summary.tokens.at);
    free(self->summary.ends.at);
    free(self->other.tokens.at);
    free(self->other.ends.at);
    Py_XDECREF(self->exceptions);
    Py_XDECREF(self->splitter);
    Py_TYPE(self)->tp_free((PyObject *)self);
}

static PyObject *Kernel_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    int protocol, stem;
    Py_ssize_t max_tokens;
    PyObject *metrics, *exceptions, *splitter;
    if (!PyArg_ParseTuple(args, "ipO!nO!O", &protocol, &stem, &PyTuple_Type, &metrics, &max_tokens, &PyDict_Type,
                          &exceptions, &splitter))
        return NULL;
    if (protocol < GOOGLE || protocol > SPACY || max_tokens < 0 || PyTuple_GET_SIZE(metrics) > MOST_METRICS)
        return PyErr_Format(PyExc_ValueError, "bad kernel settings");
    Kernel *self = (Kernel *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->tokenizer = (Tokenizer){.protocol = protocol, .stem = stem, .split = ask_splitter, .owner = self};
    self->max_tokens = (size_t)max_tokens;
    self->exceptions = Py_NewRef(exceptions);
    self->splitter = Py_NewRef(splitter);
    for (; self->metric_count < PyTuple_GET_SIZE(metrics); self->metric_count++) {
        long metric = PyLong_AsLong(PyTuple_GET_ITEM(metrics, self->metric_count));
        if (PyErr_Occurred() || !metric || metric < UNION_LCS || metric > HIGHEST_ORDER) {
            Py_DECREF(self);
            return PyErr_Format(PyExc_ValueError, "bad metric code");
        }
        self->metrics[self->metric_count] = (int)metric;
        if (metric > self->highest_order) self->highest_order = (int)metric;
    }
    return (PyObject *)self;
}

static PyMethodDef methods[] = {
    {"count", (PyCFunction)Kernel_count, METH_VARARGS, NULL},
    {"score", (PyCFunction)Kernel_score, METH_VARARGS, NULL},
    {"sentences", (PyCFunction)Kernel_sentences, METH_O, NULL},
    {0}};

static PyTypeObject KernelType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "sumtrace.overlap._kernel.Kernel",
    .tp_basicsize = sizeof(Kernel),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = Kernel_new,
    .tp_dealloc = (destructor)Kernel_dealloc,
    .tp_methods = methods};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1};

PyMODINIT_FUNC PyInit__kernel(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddType(module, &KernelType) < 0) Py_CLEAR(module);
    return module;
}
