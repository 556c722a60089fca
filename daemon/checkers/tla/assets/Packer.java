package spind;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Makes spind's own copy of tla2tools.jar, with our classes in it and our hooks attached, and
 * writes down what kit.c reads. Arguments: the jar, the copy, our classes, the file of facts, and
 * the module libraries.
 *
 * A hook is a public static method whose first parameter is the object that TLC calls a method of.
 * The hook's name says when it runs, and for which method:
 *
 *   beforeRun(self, a, b)         returns what to pass for the last argument, if there is one
 *   afterRun(self, a, b, result)  returns what to return, if the method has a result
 *   insteadRun(self, a, b)        the method is not called
 *
 * Arguments and results are objects, int, long or boolean. Only `instead` may stand for a static
 * method, and `self` is then null. A hook whose method this TLC lacks is ignored.
 */
final class Packer {
    public static void main(String[] arguments) throws Exception {
        Path copy = Path.of(arguments[1]);
        Files.write(copy, Files.readAllBytes(Path.of(arguments[0])));
        StringBuilder facts = new StringBuilder();
        try (FileSystem jar = FileSystems.newFileSystem(copy, Map.of("noCompression", true))) {
            for (String module : List.of("Naturals", "Integers", "Sequences", "FiniteSets", "TLC"))
                Files.readAllBytes(jar.getPath("tla2sany/StandardModules/" + module + ".tla"));
            for (Class<?> mend : Class.forName("tlc2.tool.liveness.Mends").getClasses())
                if (attach(jar, mend))
                    facts.append("mended " + mend.getSimpleName() + "\n");
            for (String hooks : List.of("Search", "Tour", "Mutants", "Fingerprints$Hash"))
                attach(jar, Class.forName("spind." + hooks));
            // The superclass of TLC's sets of states would listen on every address.
            substitute(jar, "tlc2/tool/fp/FPSet", "java/rmi/server/UnicastRemoteObject",
                       "java/lang/Object");
            // Which of the two makes the queue depends on TLC's version.
            for (String maker : List.of("tlc2/tool/ModelChecker", "tlc2/tool/queue/IStateQueue"))
                substitute(jar, maker, "tlc2/tool/queue/DiskStateQueue",
                           "tlc2/tool/queue/Frontier");
            copyFolder(Path.of(arguments[2]), jar.getPath("/"));

            // The manifest would load any CommunityModules beside the jar, for every spec.
            Path path = jar.getPath("META-INF/MANIFEST.MF");
            String manifest = Files.readString(path);
            Files.writeString(path, manifest.replace("\nClass-Path:", "\nUnused-Class-Path:"));
            facts.append(manifest.replaceFirst(
                "(?s)(?:.*Implementation-Version: \\S+ (\\d{4}-\\d\\d-\\d\\d))?.*", "built $1\n"));

            List<String> libraries = List.of(arguments).subList(4, arguments.length);
            for (boolean folders : new boolean[] {false, true})
                for (String library : libraries)
                    if (Files.isDirectory(Path.of(library)) == folders)
                        addModules(Path.of(library), folders ? jar : null, facts);
        }
        Files.writeString(Path.of(arguments[3]), facts);
    }

    /** Makes the class `user` refer to another class wherever it named the old one. */
    private static void substitute(FileSystem jar, String user, String old, String other)
        throws IOException {
        Path file = jar.getPath(user + ".class");
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        bytes = bytes.replace((char)old.length() + old, (char)other.length() + other);
        Files.writeString(file, bytes, StandardCharsets.ISO_8859_1);
    }

    private static void copyFolder(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        for (String name : from.toFile().list())
            if (Files.isDirectory(from.resolve(name)))
                copyFolder(from.resolve(name), to.resolve(name));
            else
                Files.copy(from.resolve(name), to.resolve(name));
    }

    /**
     * A folder's modules are copied `into` the jar, so that the sandbox need not see the folder. A
     * damaged library costs only the specs that need it.
     */
    private static void addModules(Path library, FileSystem into, StringBuilder facts) {
        try (FileSystem jar = into == null ? FileSystems.newFileSystem(library) : null) {
            for (Path file : Files.newDirectoryStream(jar == null ? library : jar.getPath("/"))) {
                String fact = "module " + file.getFileName() + "\n";
                if (!fact.endsWith(".tla\n") || facts.indexOf(fact) >= 0)
                    continue;
                if (into != null)
                    Files.copy(file, into.getPath(file.getFileName().toString()));
                facts.append(fact);
            }
        } catch (IOException | RuntimeException unreadable) {
            facts.append("unreadable " + library + "\n");
        }
    }

    /** Whether any hook found its method. */
    private static boolean attach(FileSystem jar, Class<?> hooks) throws IOException {
        boolean any = false;
        for (Method hook : hooks.getDeclaredMethods()) {
            if (!Modifier.isPublic(hook.getModifiers()) || !Modifier.isStatic(hook.getModifiers()))
                continue;
            Path path = jar.getPath(internalName(hook.getParameterTypes()[0]) + ".class");
            byte[] changed = new ClassFile(Files.readAllBytes(path)).with(hook);
            if (changed != null)
                Files.write(path, changed);
            any |= changed != null;
        }
        return any;
    }

    private static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    /**
     * The method gets another name, and a new one of its old name calls it and the hook. That has
     * no branch, so nothing in the file needs new offsets or stack maps.
     */
    private static final class ClassFile {
        private static final int ACONST_NULL = 1, ILOAD = 21, LLOAD = 22, ALOAD = 25;
        private static final int IRETURN = 172, LRETURN = 173, ARETURN = 176, RETURN = 177;
        private static final int INVOKESPECIAL = 183, INVOKESTATIC = 184;
        private static final int KEPT_MODIFIERS = Modifier.SYNCHRONIZED | Modifier.STATIC;
        /** The bytes after each tag of the constant pool, but for text. */
        private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                            4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private final ByteBuffer in;
        private final String[] texts;
        private final int poolEnd, methodsStart;
        private final ByteArrayOutputStream added = new ByteArrayOutputStream();
        private final DataOutputStream pool = new DataOutputStream(added);
        private int constants;
        private boolean isStatic;

        ClassFile(byte[] bytes) {
            in = ByteBuffer.wrap(bytes).position(8);
            texts = new String[constants = in.getChar()];
            for (int i = 1; i < constants; i++) {
                int tag = in.get(), size = tag == 1 ? in.getChar() : SIZES[tag];
                texts[i] = new String(bytes, in.position(), size, StandardCharsets.ISO_8859_1);
                skip(size);
                i += tag == 5 || tag == 6 ? 1 : 0;
            }
            poolEnd = in.position();
            skip(6);
            skip(2 * in.getChar());
            for (int fields = in.getChar(); fields > 0; fields--)
                skipMember();
            methodsStart = in.position();
        }

        private void skip(int bytes) {
            in.position(in.position() + bytes);
        }

        private void skipMember() {
            skip(6);
            for (int attributes = in.getChar(); attributes > 0; attributes--)
                skip(6 + in.getInt(in.position() + 2));
        }

        private int text(String text) throws IOException {
            pool.writeByte(1);
            pool.writeUTF(text);
            return constants++;
        }

        private int constant(int tag, int... parts) throws IOException {
            pool.writeByte(tag);
            for (int part : parts)
                pool.writeShort(part);
            return constants++;
        }

        private int reference(Class<?> owner, String name, String type) throws IOException {
            return constant(10, constant(7, text(internalName(owner))),
                            constant(12, text(name), text(type)));
        }

        /** Null if there is no such method. */
        byte[] with(Method hook) throws IOException {
            String when = hook.getName().replaceFirst("[A-Z].*", "");
            String name = hook.getName().substring(when.length());
            List<Class<?>> all = List.of(hook.getParameterTypes());
            boolean takesResult = when.equals("after") && hook.getReturnType() != void.class;
            List<Class<?>> own = all.subList(0, all.size() - (takesResult ? 1 : 0));
            String wanted = MethodType.methodType(hook.getReturnType(), own.subList(1, own.size()))
                                .toMethodDescriptorString();
            if (when.equals("before"))
                wanted = wanted.substring(0, wanted.indexOf(')') + 1);
            for (int methods = in.getChar(); methods > 0; methods--, skipMember())
                if (texts[in.getChar(in.position() + 2)].equalsIgnoreCase(name) &&
                    texts[in.getChar(in.position() + 4)].startsWith(wanted))
                    return wrap(in.position(), hook, when, own);
            return null;
        }

        private void load(ByteBuffer code, List<Class<?>> types, int count) {
            if (isStatic)
                code.put((byte)ACONST_NULL);
            int slot = 0;
            for (Class<?> type : types.subList(isStatic ? 1 : 0, count)) {
                code.put((byte)(type == long.class ? LLOAD : type.isPrimitive() ? ILOAD : ALOAD));
                code.put((byte)slot);
                slot += type == long.class ? 2 : 1;
            }
        }

        private ByteBuffer code(Method hook, String when, List<Class<?>> own, String renamed,
                                String type) throws IOException {
            String hookType = MethodType.methodType(hook.getReturnType(), hook.getParameterTypes())
                                  .toMethodDescriptorString();
            int toHook = reference(hook.getDeclaringClass(), hook.getName(), hookType);
            int toOriginal = reference(own.get(0), renamed, type);
            ByteBuffer code = ByteBuffer.allocate(100);
            if (when.equals("before"))
                load(code, own, Math.max(own.size() - 1, 1));
            load(code, own, own.size());
            if (when.equals("after")) {
                load(code, own, own.size());
                code.put((byte)INVOKESPECIAL).putChar((char)toOriginal);
            }
            code.put((byte)INVOKESTATIC).putChar((char)toHook);
            if (when.equals("before"))
                code.put((byte)INVOKESPECIAL).putChar((char)toOriginal);
            int last = switch (type.charAt(type.indexOf(')') + 1)) {
                case 'L', '[' -> ARETURN;
                case 'V' -> RETURN;
                case 'J' -> LRETURN;
                default -> IRETURN;
            };
            return code.put((byte)last);
        }

        private byte[] wrap(int method, Method hook, String when, List<Class<?>> own)
            throws IOException {
            char access = in.getChar(method), name = in.getChar(method + 2);
            char type = in.getChar(method + 4);
            isStatic = Modifier.isStatic(access);
            String renamed = texts[name] + "$" + hook.getName();
            ByteBuffer code = code(hook, when, own, renamed, texts[type]);
            int attribute = text("Code"), length = code.position(), size = in.limit();
            in.putChar(method, (char)(Modifier.PRIVATE | access & KEPT_MODIFIERS));
            in.putChar(method + 2, (char)text(renamed)).putChar(8, (char)constants);
            in.putChar(methodsStart, (char)(in.getChar(methodsStart) + 1));

            ByteBuffer out = ByteBuffer.allocate(size + added.size() + 26 + length);
            out.put(in.array(), 0, poolEnd).put(added.toByteArray());
            out.put(in.array(), poolEnd, methodsStart + 2 - poolEnd);
            out.putChar((char)(access & ~Modifier.SYNCHRONIZED)).putChar(name).putChar(type);
            out.putChar((char)1).putChar((char)attribute).putInt(12 + length);
            out.putChar((char)(4 * own.size())).putChar((char)(2 * own.size()));
            out.putInt(length).put(code.array(), 0, length).putInt(0);
            return out.put(in.array(), methodsStart + 2, size - methodsStart - 2).array();
        }
    }
}
