import { catalogue } from "./catalogue";

export const text = catalogue({
  users: ["Users", "用户"],
  registration: ["Registration", "注册"],
  problems: ["Problems", "题目"],
  workers: ["Workers", "评测机"],
  queue: ["Queue", "队列"],
  held: ["Held times", "待审核成绩"],
  audit: ["Audit log", "审计日志"],

  findUser: ["Find a user", "查找用户"],
  noUsers: ["No user matches", "没有符合条件的用户"],
  role: ["Role", "角色"],
  roleOf: ["Role of {name}", "{name} 的角色"],
  joined: ["Joined", "注册时间"],
  banned: ["banned", "已封禁"],
  ban: ["Ban", "封禁"],
  banHelp: [
    "{name} can no longer sign in, and leaves the boards until you lift the ban.",
    "{name} 将无法登录，解封前其成绩不再上榜。",
  ],
  unban: ["Lift the ban", "解除封禁"],
  suspended: ["kept off GPUs", "已暂停使用 GPU"],
  unsuspend: ["Allow GPUs", "恢复使用 GPU"],
  resetLink: ["Reset link", "重置链接"],
  resetFor: ["Password reset for {name}", "重置 {name} 的密码"],
  resetHelp: [
    "Hand this link to that person. It works once, until {expiry}.",
    "请将链接交给本人。链接只能使用一次，有效期至 {expiry}。",
  ],

  whoMayRegister: ["Who may register", "谁可以注册"],
  invitations: ["Invitations", "邀请"],
  invitationsHelp: [
    "An invitation is a link, for one person or a whole class.",
    "一个邀请就是一条链接，可供一个人或整个班级使用。",
  ],
  newInvitation: ["New invitation", "新建邀请"],
  uses: ["How many people may use it", "可使用人数"],
  days: ["Days until it expires", "有效天数"],

  upload: ["Upload a problem", "上传题目"],
  uploadHelp: [
    "Make the folder with “wavejudge problem new” and test it with “wavejudge problem check”. A changed problem gets a new version, and its old results are marked until you rejudge them.",
    "用“wavejudge problem new”创建题目文件夹，再用“wavejudge problem check”检验。修改过的题目会获得新版本，旧成绩在重新评测前将带有标记。",
  ],
  pickFolder: ["Choose a folder", "选择文件夹"],
  pickPackage: ["Choose a package", "选择题目包"],
  chosenFiles: ["Chosen: {files}", "已选择：{files}"],
  keepHidden: ["Keep it hidden: only admins see it", "暂不公开，仅管理员可见"],
  send: ["Upload", "上传"],
  uploaded: ["{slug} is now at version {version}.", "{slug} 当前为第 {version} 版。"],
  unchanged: ["{slug} is the same as before.", "{slug} 没有变化。"],
  notAFolder: ["That folder has no problem.json at its top.", "该文件夹的顶层没有 problem.json。"],
  notAPackage: [
    "{name} is not a problem package: a JSON document with “format” and “files”.",
    "{name} 不是题目包。题目包是包含“format”和“files”的 JSON 文档。",
  ],
  notText: ["{name} is not a text file.", "{name} 不是文本文件。"],
  tooLarge: ["{name} is too large to be part of a problem.", "{name} 过大，不能作为题目的一部分。"],
  version: ["Version", "版本"],
  bundled: ["bundled", "内置"],
  ofContest: ["a contest's", "比赛题目"],
  hidden: ["hidden", "未公开"],
  hide: ["Hide", "隐藏"],
  publish: ["Publish", "公开"],
  outdated: ["Old results", "旧版本成绩"],
  rejudge: ["Rejudge", "重新评测"],
  rejudgeHelp: [
    "Judges the results of older versions again ({count} now). Every judging is kept.",
    "重新评测旧版本的成绩（当前 {count} 条），历次评测记录都会保留。",
  ],
  rejudgeAll: ["Rejudge current results too", "当前版本的成绩也重新评测"],
  queued: ["{queued} queued.", "已有 {queued} 条加入队列。"],

  noWorkers: ["No worker has connected", "还没有评测机接入"],
  noWorkersHelp: [
    "Make a worker token below, and start “wavejudge worker” with it.",
    "在下方创建评测机令牌，然后用它启动“wavejudge worker”。",
  ],
  devices: ["Devices", "设备"],
  languages: ["Languages", "语言"],
  jobs: ["Jobs", "任务数"],
  lastSeen: ["Last seen", "最近在线"],
  drain: ["Drain", "停止接单"],
  resume: ["Resume", "恢复接单"],
  forget: ["Forget", "移除"],
  forgetHelp: [
    "{name} leaves this list. It comes back if it connects again with a valid token.",
    "{name} 将从列表中移除；若它再次以有效令牌接入，会重新出现。",
  ],
  workerTokens: ["Worker tokens", "评测机令牌"],
  workerTokensHelp: [
    "A worker token lets a machine take jobs, and so read what people submit.",
    "持有令牌的机器可以领取任务，因此能读取用户提交的代码。",
  ],
  newWorkerToken: ["New worker token", "新建评测机令牌"],

  emptyQueue: ["The queue is empty", "队列为空"],
  submission: ["Submission", "提交"],
  worker: ["Worker", "评测机"],
  attempts: ["Attempts", "尝试次数"],
  cancelJob: ["End", "终止"],
  cancelJobHelp: [
    "This judging ends as a judge error, which counts against nobody.",
    "本次评测将以“评测系统错误”结束，不会影响任何人的成绩。",
  ],

  heldLead: [
    "A time under the device's physical floor ranks only when an admin releases it. Read the source first.",
    "低于设备物理极限的用时，须经管理员放行才会上榜。请先阅读源代码。",
  ],
  noneHeld: ["No time is held", "没有待审核的成绩"],
  release: ["Release", "放行"],
  releaseHelp: ["Submission {id} goes on the board.", "提交 {id} 将计入排行榜。"],
  reject: ["Reject", "驳回"],
  rejectHelp: ["Submission {id} stays off the board.", "提交 {id} 将不计入排行榜。"],

  emptyAudit: ["Nothing is logged yet", "暂无记录"],
  when: ["When", "时间"],
  actor: ["Who", "操作者"],
  action: ["Action", "操作"],
  subject: ["Subject", "对象"],
  details: ["Details", "详情"],
  system: ["system", "系统"],
});

export const roles = catalogue({
  user: ["User", "用户"],
  admin: ["Admin", "管理员"],
});

export const registrations = catalogue({
  open: ["Anyone", "任何人"],
  invitation: ["People with an invitation", "持有邀请的人"],
  closed: ["Nobody", "关闭注册"],
});

export const workerStates = catalogue({
  online: ["online", "在线"],
  offline: ["offline", "离线"],
  draining: ["draining", "停止接单"],
  sick: ["sick", "故障"],
});
