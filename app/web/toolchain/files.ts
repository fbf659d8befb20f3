// Gives WASI programs the files of an emscripten program.

import {Fd, File, wasi} from "@bjorn3/browser_wasi_shim";
import type {Inode} from "@bjorn3/browser_wasi_shim";

export type FileSystem = typeof FS;
type Status = {ino: number; mode: number; size: number};

const kLargestCount = 2 ** 31 - 1;  // it goes to a 32-bit parameter

// emscripten numbers its errors as WASI does.
function attempt<Result extends object>(work: () => Result, otherwise: Result): Result & {ret: number} {
  try {
    return {ret: 0, ...work()};
  } catch (failure) {
    const errno = (failure as {errno?: number}).errno;
    if (errno === undefined) throw failure;
    return {ret: errno, ...otherwise};
  }
}

const errnoOf = (work: () => unknown): number => attempt(() => (work(), {}), {}).ret;

function statusOf(fs: FileSystem, path: string): wasi.Filestat {
  const {ino, mode, size} = fs.stat(path) as Status;
  const kind = fs.isDir(mode) ? wasi.FILETYPE_DIRECTORY : fs.isFile(mode) ? wasi.FILETYPE_REGULAR_FILE : wasi.FILETYPE_CHARACTER_DEVICE;
  // Clang tells files apart by these two numbers, and the toolchain's are on device 0.
  return Object.assign(new wasi.Filestat(BigInt(ino), kind, BigInt(size)), {dev: 1n});
}

class Opened extends Fd {
  constructor(protected fs: FileSystem, protected path: string, protected beforeWrite: (bytes: number) => void) {
    super();
  }

  fd_filestat_get() {
    return attempt<{filestat: wasi.Filestat | null}>(() => ({filestat: statusOf(this.fs, this.path)}), {filestat: null});
  }

  fd_fdstat_get() {
    const fdstat = new wasi.Fdstat(this.fd_filestat_get().filestat?.filetype ?? wasi.FILETYPE_REGULAR_FILE, 0);
    fdstat.fs_rights_base = fdstat.fs_rights_inherited = (1n << 30n) - 1n;
    return {ret: 0, fdstat};
  }
}

class OpenedFile extends Opened {
  #position = 0;
  #stream: FS.FSStream;

  constructor(fs: FileSystem, path: string, beforeWrite: (bytes: number) => void, mode: string, private appends: boolean) {
    super(fs, path, beforeWrite);
    this.#stream = fs.open(path, mode);
  }

  #size(): number {
    return attempt(() => ({size: this.fs.llseek(this.#stream, 0, wasi.WHENCE_END)}), {size: 0}).size;
  }

  // The zeros that fill the file up to `start` count as written.
  #count(start: bigint, bytes: number) {
    this.beforeWrite(Math.min(Math.max(Number(start) - this.#size(), 0) + bytes, kLargestCount));
  }

  fd_close() {
    return errnoOf(() => this.fs.close(this.#stream));
  }

  fd_pread(size: number, offset: bigint) {
    const data = new Uint8Array(size);
    return attempt(() => ({data: data.subarray(0, this.fs.read(this.#stream, data, 0, size, Number(offset)))}), {data});
  }

  fd_read(size: number) {
    const result = this.fd_pread(size, BigInt(this.#position));
    if (result.ret === 0) this.#position += result.data.length;
    return result;
  }

  fd_pwrite(data: Uint8Array, offset: bigint) {
    if (data.length > 0) this.#count(offset, data.length);
    return attempt(() => ({nwritten: this.fs.write(this.#stream, data, 0, data.length, Number(offset))}), {nwritten: 0});
  }

  fd_write(data: Uint8Array) {
    if (this.appends) this.#position = this.#size();
    const result = this.fd_pwrite(data, BigInt(this.#position));
    this.#position += result.nwritten;
    return result;
  }

  fd_seek(offset: bigint, whence: number) {
    const position = Number(offset) + (whence === wasi.WHENCE_CUR ? this.#position : whence === wasi.WHENCE_END ? this.#size() : 0);
    if (position < 0) return {ret: wasi.ERRNO_INVAL, offset: 0n};
    this.#position = position;
    return this.fd_tell();
  }

  fd_tell() {
    return {ret: 0, offset: BigInt(this.#position)};
  }

  fd_filestat_set_size(size: bigint) {
    this.#count(size, 0);
    return errnoOf(() => this.fs.truncate(this.path, Number(size)));
  }
}

// The shim renames a file by taking it from one folder and handing it to another.
class Taken extends File {
  constructor(public from: string) {
    super([]);
  }
}

export class Folder extends Opened {
  #names?: string[];

  constructor(fs: FileSystem, path = "", beforeWrite: (bytes: number) => void = () => {}) {
    super(fs, path + "/", beforeWrite);
  }

  fd_prestat_get() {
    return {ret: 0, prestat: wasi.Prestat.dir(this.path)};
  }

  path_filestat_get(_flags: number, name: string) {
    return attempt<{filestat: wasi.Filestat | null}>(() => ({filestat: statusOf(this.fs, this.path + name)}), {filestat: null});
  }

  path_open(flags: number, name: string, how: number, rights: bigint, _inherited: bigint, fdFlags: number): {ret: number; fd_obj: Fd | null} {
    const path = this.path + name;
    const {ret, filestat} = this.path_filestat_get(flags, name);
    const writes = (rights & BigInt(wasi.RIGHTS_FD_WRITE)) !== 0n;
    if (!filestat && !(how & wasi.OFLAGS_CREAT)) return {ret, fd_obj: null};
    if (filestat && how & wasi.OFLAGS_EXCL) return {ret: wasi.ERRNO_EXIST, fd_obj: null};
    if (filestat?.filetype === wasi.FILETYPE_DIRECTORY && !writes) return {ret: 0, fd_obj: new Folder(this.fs, path, this.beforeWrite)};
    if (how & wasi.OFLAGS_DIRECTORY) return {ret: wasi.ERRNO_NOTDIR, fd_obj: null};
    const mode = !filestat || how & wasi.OFLAGS_TRUNC ? "w+" : writes ? "r+" : "r";
    const appends = (fdFlags & wasi.FDFLAGS_APPEND) !== 0;
    return attempt<{fd_obj: Fd | null}>(() => ({fd_obj: new OpenedFile(this.fs, path, this.beforeWrite, mode, appends)}), {fd_obj: null});
  }

  fd_readdir_single(cookie: bigint) {
    const name = (this.#names ??= this.fs.readdir(this.path))[Number(cookie)];
    const found = name === undefined ? null : this.path_filestat_get(0, name).filestat;
    return {ret: 0, dirent: name === undefined ? null : new wasi.Dirent(cookie + 1n, found?.ino ?? 0n, name, found?.filetype ?? 0)};
  }

  path_create_directory(name: string) {
    return errnoOf(() => this.fs.mkdir(this.path + name));
  }

  path_remove_directory(name: string) {
    return errnoOf(() => this.fs.rmdir(this.path + name));
  }

  path_unlink_file(name: string) {
    return errnoOf(() => this.fs.unlink(this.path + name));
  }

  path_readlink(name: string) {
    return attempt<{data: string | null}>(() => ({data: this.fs.readlink(this.path + name)}), {data: null});
  }

  path_unlink(name: string) {
    const {ret} = this.path_filestat_get(0, name);
    return {ret, inode_obj: ret === 0 ? new Taken(this.path + name) : null};
  }

  path_link(name: string, file: Inode) {
    return file instanceof Taken ? errnoOf(() => this.fs.rename(file.from, this.path + name)) : wasi.ERRNO_NOTSUP;
  }
}
