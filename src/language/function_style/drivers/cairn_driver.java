import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Reads a function's arguments, calls it, and prints its result, in the plain form or as JSON.
 * Reflection picks the overload, and lets the solution take an array or a List and define its own nodes.
 * A type is a kind and its sizes: each a length, -1 if it comes with the array, or -2 - k if it is parameter k.
 */
class cairn_driver {
    private static final String ESCAPED = "\"\\\b\f\n\r\t", ESCAPES = "\"\\bfnrt";
    private static final List<String> KINDS = Arrays.asList("int", "long", "double", "bool", "char");
    private static final List<Class<?>> PRIMITIVES =
        Arrays.<Class<?>>asList(int.class, long.class, double.class, boolean.class, char.class);
    private static final List<Class<?>> BOXES =
        Arrays.<Class<?>>asList(Integer.class, Long.class, Double.class, Boolean.class, Character.class);

    private static final List<Long> earlier = new ArrayList<>();
    private static final StringBuilder output = new StringBuilder();
    private static byte[] input;
    private static int at;
    private static boolean json;
    private static long lastInteger;

    static void run(String name, int index, int opener, int inPlace, String plan) throws Throwable {
        PrintStream results = System.out;
        System.setOut(System.err);
        input = readInput();
        for (int i = 0; i < index; i++) word();
        json = index < 0 ? opener == 1 : peek() == opener;
        at = 0;

        List<String[]> types = new ArrayList<>(), passed = new ArrayList<>();
        for (String type : plan.split(" ")) types.add(type.split(","));
        String[] resultType = types.remove(types.size() - 1);
        for (String[] type : types) if (!type[0].equals("_")) passed.add(type);
        Method method = (Method) choose(Class.forName("Solution").getDeclaredMethods(), name, passed);
        List<Object> arguments = new ArrayList<>();
        for (String[] type : types) {
            if (!type[0].equals("_")) arguments.add(read(method.getGenericParameterTypes()[arguments.size()], type, 1));
            else if (!json) integer();
            earlier.add(lastInteger);
        }
        input = null;

        Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        try {
            Object result = method.invoke(constructor.newInstance(), arguments.toArray());
            write(inPlace < 0 ? result : arguments.get(inPlace), resultType, 1);
        } catch (InvocationTargetException wrapper) {
            throw ownError(wrapper);
        }
        print(results);
    }

    /** Makes an object and calls its methods. The plan has a line for each: two names, and then its types. */
    static void design(String plan) throws Throwable {
        PrintStream results = System.out;
        System.setOut(System.err);
        input = readInput();
        json = true;
        Class<?> owner = Class.forName(plan.split(" ")[1]);
        Call constructor = null;
        Map<String, Call> methods = new HashMap<>();
        for (String line : plan.split(";")) {
            String[] words = line.split(" ");
            if (constructor == null) constructor = new Call(owner.getDeclaredConstructors(), words);
            else methods.put(words[0], new Call(owner.getDeclaredMethods(), words));
        }
        String[] names = (String[]) read(String[].class, new String[] {"string", "-1"}, 1);
        try {
            Object instance = ((Constructor<?>) constructor.target).newInstance(constructor.readArguments());
            output.append("[null");
            for (int i = 1; i < names.length; i++) {
                Call call = methods.get(names[i]);
                Object result = ((Method) call.target).invoke(instance, call.readArguments());
                output.append(',');
                write(result, call.result, 1);
            }
        } catch (InvocationTargetException wrapper) {
            throw ownError(wrapper);
        }
        output.append(']');
        print(results);
    }

    private static class Call {
        final List<String[]> types = new ArrayList<>();
        final String[] result;
        final Executable target;

        Call(Executable[] candidates, String[] words) {
            for (int i = 2; i < words.length; i++) types.add(words[i].split(","));
            result = types.remove(types.size() - 1);
            target = choose(candidates, words[1], types);
        }

        /** Two brackets stand before each list of arguments. */
        Object[] readArguments() throws Exception {
            character();
            character();
            Type[] declared = target.getGenericParameterTypes();
            Object[] arguments = new Object[declared.length];
            for (int i = 0; i < declared.length; i++) arguments[i] = read(declared[i], types.get(i), 1);
            return arguments;
        }
    }

    /** What the solution threw, with only its own calls in the trace. */
    private static Throwable ownError(InvocationTargetException wrapper) {
        Throwable error = wrapper.getCause();
        StackTraceElement[] frames = error.getStackTrace();
        int own = frames.length;
        while (own > 1 && frames[own - 1].getClassName().matches("cairn_.*|.*\\.reflect\\..*")) own--;
        error.setStackTrace(Arrays.copyOf(frames, own));
        return error;
    }

    private static void print(PrintStream results) throws IOException {
        results.write(output.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        results.flush();
    }

    /** JDK 8 has no `readAllBytes`. */
    private static byte[] readInput() throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream(System.in.available());
        byte[] chunk = new byte[1 << 16];
        for (int length; (length = System.in.read(chunk)) >= 0; ) all.write(chunk, 0, length);
        return all.toByteArray();
    }

    /** The overload whose parameters fit best, and of those a public one. */
    private static Executable choose(Executable[] candidates, String name, List<String[]> types) {
        Executable best = null;
        int bestScore = -1;
        for (Executable method : candidates) {
            if (!method.getName().equals(name) || method.getParameterCount() != types.size()) continue;
            int score = Modifier.isPublic(method.getModifiers()) ? 1 : 0;
            for (int i = 0; i < types.size(); i++) score += fit(method.getGenericParameterTypes()[i], types.get(i));
            if (score > bestScore) {
                best = method;
                bestScore = score;
            }
        }
        if (best == null) throw new NoSuchMethodError("Solution has no `" + name + "` with the problem's parameters");
        best.setAccessible(true);
        return best;
    }

    private static int fit(Type declared, String[] type) {
        for (int depth = 1; depth < type.length && declared != null; depth++) declared = element(declared);
        if (declared == null || element(declared) != null) return -1000;
        String name = primitive(declared) < 0 ? raw(declared).getSimpleName() : KINDS.get(primitive(declared));
        return name.equalsIgnoreCase(type[0]) ? 2 : 0;
    }

    private static int primitive(Type type) {
        return Math.max(PRIMITIVES.indexOf(type), BOXES.indexOf(type));
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType) return raw(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) return Array.newInstance(raw(element(type)), 0).getClass();
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    private static Type element(Type type) {
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[0];
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        return raw(type).getComponentType();
    }

    private static boolean isSpace(int position) {
        return (input[position] & 0xff) <= ' ' || json && input[position] == ',';
    }

    private static int peek() {
        while (at < input.length && isSpace(at)) at++;
        return at < input.length ? input[at] : ']';
    }

    private static String word() {
        boolean quoted = peek() == '"' && json;
        int start = at++;
        if (!quoted) {
            while (at < input.length && !isSpace(at) && !(json && input[at] == ']')) at++;
            return new String(input, start, at - start, StandardCharsets.UTF_8);
        }
        while (input[at] != '"') at += input[at] == '\\' ? 2 : 1;
        String escaped = new String(input, start + 1, at++ - start - 1, StandardCharsets.UTF_8);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < escaped.length(); i++) {
            char c = escaped.charAt(i);
            if (c == '\\') {
                c = escaped.charAt(++i);
                if (c == 'u') c = (char) Integer.parseInt(escaped.substring(i + 1, (i += 4) + 1), 16);
                else if (c != '/') c = ESCAPED.charAt(ESCAPES.indexOf(c));
            }
            text.append(c);
        }
        return text.toString();
    }

    private static char character() {
        peek();
        return (char) input[at++];
    }

    private static long integer() {
        return lastInteger = Long.parseLong(word());
    }

    /** Starts an array. JSON gives no length; there `more` looks for the bracket. */
    private static long openArray(int size) {
        peek();
        if (json) return at++;
        return size >= 0 ? size : size == -1 ? integer() : earlier.get(-2 - size);
    }

    private static boolean more(long left) {
        if (!json) return left > 0;
        if (peek() != ']') return true;
        at++;
        return false;
    }

    private static Object read(Type declared, String[] type, int depth) throws Exception {
        if (depth < type.length) {
            List<Object> items = new ArrayList<>();
            Type element = element(declared);
            for (long left = openArray(Integer.parseInt(type[depth])); more(left); left--) {
                items.add(read(element, type, depth + 1));
            }
            if (!raw(declared).isArray()) return items;
            Object array = Array.newInstance(raw(element), items.size());
            for (int i = 0; i < items.size(); i++) Array.set(array, i, items.get(i));
            return array;
        }
        if (type[0].endsWith("Node")) return readNodes(raw(declared), links(raw(declared), type[0]));
        switch (primitive(declared)) {
            case 0: return (int) integer();
            case 1: return integer();
            case 2: return Double.parseDouble(word());
            case 3: return "t1".indexOf(word().charAt(0)) >= 0;
            case 4: return json ? word().charAt(0) : character();
            default: return word();
        }
    }

    private static Field field(Class<?> node, String name) throws Exception {
        Field field = node.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Field[] links(Class<?> node, String kind) throws Exception {
        if (kind.equals("ListNode")) return new Field[] {field(node, "next")};
        return new Field[] {field(node, "left"), field(node, "right")};
    }

    /** A list is a tree in level order whose nodes have one child. */
    private static Object readNodes(Class<?> type, Field[] links) throws Exception {
        Constructor<?> constructor = type.getDeclaredConstructor(int.class);
        constructor.setAccessible(true);
        List<Object> nodes = new ArrayList<>();
        int slot = -1;
        for (long left = openArray(-1); more(left); left--, slot++) {
            String word = word();
            if (word.equals("null") || slot >= nodes.size() * links.length) continue;
            Object node = constructor.newInstance(Integer.parseInt(word));
            if (slot >= 0) links[slot % links.length].set(nodes.get(slot / links.length), node);
            nodes.add(node);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private static List<Object> flatten(Object first, String kind) throws Exception {
        List<Object> order = new ArrayList<>();
        if (first == null) return order;
        order.add(first);
        Field[] links = links(first.getClass(), kind);
        Field value = field(first.getClass(), "val");
        for (int i = 0; i < order.size(); i++) {
            if (order.get(i) == null) continue;
            for (Field link : links) order.add(link.get(order.get(i)));
            order.set(i, value.get(order.get(i)));
        }
        while (order.get(order.size() - 1) == null) order.remove(order.size() - 1);
        return order;
    }

    private static void write(Object value, String[] type, int depth) throws Exception {
        String kind = type[0];
        if (depth == type.length && kind.endsWith("Node")) {
            write(flatten(value, kind), new String[] {"int", "-1"}, 1);
        } else if (value != null && depth < type.length) {
            Object items = value instanceof java.util.Collection ? ((java.util.Collection<?>) value).toArray() : value;
            int length = Array.getLength(items);
            boolean tall = depth + 1 < type.length || !KINDS.contains(kind);
            String gap = json ? "," : tall ? "\n" : kind.equals("char") ? "" : " ";
            output.append(json ? "[" : type[depth].equals("-1") ? length + "\n" : "");
            for (int i = 0; i < length; i++) {
                output.append(i == 0 ? "" : gap);
                write(Array.get(items, i), type, depth + 1);
            }
            output.append(json ? "]" : "");
        } else if (value instanceof Number && kind.equals("double")) {
            output.append(String.format(Locale.ROOT, json ? "%.5f" : "%.9f", ((Number) value).doubleValue()));
        } else if (json && (value instanceof String || value instanceof Character)) {
            output.append('"');
            for (char c : value.toString().toCharArray()) {
                if (ESCAPED.indexOf(c) >= 0) output.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
                else if (c < ' ') output.append('\\').append(String.format("u%04x", (int) c));
                else output.append(c);
            }
            output.append('"');
        } else {
            output.append(value);
        }
    }
}
