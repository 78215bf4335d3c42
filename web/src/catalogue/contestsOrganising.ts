import { catalogue } from "./catalogue";

/** What only a contest's organisers read. */
export const words = catalogue({
  parts: ["Organiser's tools", "组织者工具"],
  settings: ["Settings", "设置"],
  problems: ["Problems", "题目"],
  import: ["Import", "导入"],
  passwords: ["Passwords", "密码"],
  rejudges: ["Rejudging", "重新评测"],
  similarity: ["Similarity", "相似度"],
  ending: ["Ending", "收尾"],
  audit: ["Audit log", "审计日志"],

  create: ["Create the contest", "创建比赛"],
  title: ["Title", "标题"],
  slug: ["Name in the address", "网址标识"],
  slugHelp: ["Lower-case letters, digits and hyphens.", "仅限小写字母、数字和连字符。"],
  description: ["Description", "说明"],
  descriptionHelp: [
    "Markdown. It is shown before the start too.",
    "支持 Markdown，比赛开始前也会显示。",
  ],
  zoneHelp: ["In your time zone.", "按你所在的时区。"],
  noFreeze: ["Leave it empty for no freeze.", "留空表示不封榜。"],
  visibilityHelp: [
    "Anyone can watch, unless it is private.",
    "除不公开的比赛外，任何人都可以观赛。",
  ],
  penaltyMinutes: ["Minutes for a rejection", "每次未通过的罚时（分钟）"],
  noLimit: ["Leave it empty for no limit.", "留空表示不限。"],
  pendingLimit: ["Submissions waiting at once", "同时排队的提交数上限"],
  eachTeam: ["For each team.", "按队伍计算。"],
  extend: ["Extend", "延长比赛"],
  extendHelp: [
    "This moves the end, and the freeze too unless it has begun.",
    "结束时间将顺延；若尚未封榜，封榜时间也一并顺延。",
  ],
  presentEnd: ["It now ends", "当前结束时间"],
  cannotUndo: ["This cannot be undone", "此更改无法撤销"],
  saveAnyway: ["Save anyway", "仍然保存"],
  minutes: ["Minutes", "分钟数"],
  contestLink: ["Link that lets people create a team", "报名邀请链接"],
  organisersHelp: [
    "Organisers see the problems and every submission, so they cannot be in a ranked team.",
    "组织者能看到题目和所有提交，因此不能加入计名次的队伍。",
  ],
  appoint: ["Appoint an organiser", "添加组织者"],
  username: ["Username", "用户名"],
  remove: ["Remove", "移除"],
  removeOrganiserHelp: [
    "{name} will no longer organise this contest. Only another organiser or an admin can undo that.",
    "{name} 将不再是本场比赛的组织者。只有其他组织者或管理员可以恢复。",
  ],
  deleteContest: ["Delete the contest", "删除比赛"],
  deleteContestHelp: [
    "Its teams and messages go with it. A contest with submissions cannot be deleted.",
    "其队伍和消息将一并删除。已有提交的比赛无法删除。",
  ],

  problemsHelp: [
    "Teams learn nothing of this list before the start.",
    "比赛开始前，参赛队伍看不到题目列表的任何信息。",
  ],
  correctPoints: ["Points if correct", "基础分"],
  speedPoints: ["Points for speed", "速度分"],
  moveUp: ["Move up", "上移"],
  addProblem: ["Add a problem", "添加题目"],
  choose: ["Choose…", "请选择…"],
  privateProblem: ["Private", "不公开"],
  publicSolutions: ["Public solutions", "已有公开题解"],
  publicWarning: [
    "Bundled and practice problems have solutions that anyone can look up: {titles}. Bring private problems for a contest that matters.",
    "内置题和练习题的题解任何人都能查到：{titles}。正式比赛请使用自备的不公开题目。",
  ],
  unsaved: ["These changes are not saved yet.", "更改尚未保存。"],
  bring: ["Bring a private problem", "上传不公开题目"],
  bringHelp: [
    "It stays hidden until the start. To mend one, upload it again and rejudge it.",
    "题目在比赛开始前保持隐藏。如需修正，重新上传后再重新评测即可。",
  ],
  replaceProblem: ["Replace “{title}”?", "要替换“{title}”吗？"],
  replaceVersion: [
    "This changes how it is judged. New submissions meet the new version at once. Earlier ones keep their results, and need a rejudge before finalising.",
    "这会改变评测方式。新的提交立即按新版本评测；已有提交保留原结果，确定成绩前需要重新评测。",
  ],
  replaceWords: [
    "It is judged as before. Whoever can read it sees the new text at once.",
    "评测方式不变。能看到该题的人会立即看到新的文字。",
  ],
  uploaded: ["{slug} is at version {version}.", "{slug} 当前为第 {version} 版。"],

  addTeam: ["Add a team", "添加队伍"],
  manage: ["Manage", "管理"],
  addMember: ["Add a member", "添加队员"],
  disqualify: ["Disqualify", "取消资格"],
  disqualifyHelp: [
    "The team leaves the board and cannot submit. This can be undone until finalising.",
    "该队将从排行榜移除且不能再提交。确定成绩前可以撤销。",
  ],
  reinstate: ["Reinstate", "恢复资格"],
  reinstateHelp: [
    "The team returns to the board with its results, and can submit again.",
    "该队将带着原有成绩回到排行榜，并可以再次提交。",
  ],
  removeMemberHelp: [
    "{name} can no longer submit for the team, or read its other members' submissions.",
    "{name} 将不能再代表该队提交，也不能再查看其他队员的提交。",
  ],
  deleteTeamHelp: [
    "Its members keep their accounts. A team that has submitted cannot be deleted.",
    "队员的账号会保留。已有提交的队伍无法删除。",
  ],
  reason: ["Reason", "原因"],
  deleteTeam: ["Delete the team", "删除队伍"],

  importTitle: ["Import teams and accounts", "导入队伍和账号"],
  importHelp: [
    "A spreadsheet's CSV with a row for each person and the columns team, username and name; or ICPC's teams.tsv, accounts.tsv or JSON. You see what would happen first.",
    "支持电子表格导出的 CSV（每人一行，含“队名”“用户名”“姓名”列），以及 ICPC 的 teams.tsv、accounts.tsv 或 JSON。导入前会先显示预览。",
  ],
  pickFile: ["Choose a file", "选择文件"],
  example: ["Download an example", "下载示例"],
  tooLarge: ["That file is too large to be a roster.", "文件过大，不像是名单。"],
  nothingImported: ["Nothing was imported. Mend these rows:", "未导入任何内容，请修正以下各行："],
  row: ["Row", "行"],
  fault: ["Fault", "问题"],
  dryRun: [
    "Nothing has changed yet. This would add {teams} {teams|team|teams} and {accounts} {accounts|account|accounts}.",
    "目前尚未做任何更改。导入将新增 {teams} 支队伍和 {accounts} 个账号。",
  ],
  ignored: ["These columns are ignored: {names}.", "以下列将被忽略：{names}。"],
  accounts: ["Accounts", "账号"],
  isNew: ["New", "新建"],
  exists: ["Already here", "已存在"],
  applyImport: ["Import them", "确认导入"],
  imported: ["Imported.", "导入完成。"],
  passwordsOnce: [
    "Print the passwords now. They are not kept, and cannot be shown again.",
    "请立即打印密码。密码不会被保存，也无法再次显示。",
  ],
  print: ["Print", "打印"],
  password: ["Password", "密码"],
  passwordsLost: [
    "The passwords on this sheet cannot be shown again. If they are lost, issue new ones under Passwords.",
    "本页上的密码无法再次显示。如有遗失，请在“密码”页重新生成。",
  ],
  closeSheet: ["Close the sheet", "关闭密码页"],
  newPasswords: ["Issue new passwords", "重新生成密码"],
  newPasswordsHelp: [
    "For a lost slip or sheet, until the results are final. Only accounts that this contest's imports made get one.",
    "用于密码条或密码页遗失的情况，确定成绩前可用。仅限由本场比赛导入时创建的账号。",
  ],
  issueForTeam: ["Issue for this team", "为该队生成"],
  issueForTeamHelp: [
    "Its members are signed out, and their old passwords stop working.",
    "该队队员将被退出登录，旧密码随即失效。",
  ],
  issueForAll: ["Issue for all", "为所有人生成"],
  issueForAllHelp: [
    "Every account that this contest made is signed out, even in mid-contest, and every slip that was handed out stops working.",
    "本场比赛创建的所有账号都将被退出登录（即使比赛正在进行），已发出的密码条全部失效。",
  ],
  issued: ["{count} new {count|password|passwords}.", "已生成 {count} 个新密码。"],
  kept: ["Accounts that keep their passwords", "密码保持不变的账号"],
  keptHelp: [
    "These accounts keep their passwords. For a lost one, an admin makes a reset link.",
    "以下账号的密码保持不变。如有遗失，请由管理员生成重置链接。",
  ],

  rejudge: ["Rejudge", "重新评测"],
  rejudgeHelp: [
    "A rejudge changes nothing until you apply it. Old judgings are kept.",
    "重新评测的结果在应用前不会生效，旧的评测记录会保留。",
  ],
  submissionNumber: ["Submission number", "提交编号"],
  noRejudges: ["No rejudges yet", "暂无重新评测"],
  rejudgeNumber: ["Rejudge {id}", "重新评测 {id}"],
  judged: ["{done} of {total} judged", "已评测 {done} / {total}"],
  open: ["Preview", "预览中"],
  applied: ["Applied", "已应用"],
  cancelled: ["Cancelled", "已取消"],
  changes: ["Changed results", "结果变化"],
  noChanges: ["No result changes", "结果没有变化"],
  moves: ["Changes on the jury's board", "裁判榜变化"],
  before: ["Before", "之前"],
  after: ["After", "之后"],
  notApplied: ["Will not be applied", "不会应用"],
  apply: ["Apply", "应用"],
  applyHelp: [
    "This changes {changes} {changes|result|results} and moves {moves} {moves|team|teams}. Those from before the freeze show on the public board at once.",
    "这将改变 {changes} 个结果，影响 {moves} 支队伍。封榜前的结果会立即显示在公开榜上。",
  ],
  applyDropsRetiming: [
    "Applying it drops the finished re-timing, which must then be run again.",
    "应用后，已完成的重新计时将作废，需要再做一次。",
  ],
  cancelHelp: [
    "Every result stays as it is, and the rejudge's jobs leave the queue.",
    "所有结果保持不变，本次重新评测的任务将从队列中移除。",
  ],
  cancelRejudge: ["Cancel the rejudge", "取消重新评测"],

  similarityHelp: [
    "Each team's last accepted entries, compared with other teams' and with the worked kernels. Names, comments and layout are ignored. A match is a reason to read, not proof.",
    "将各队最近通过的提交与其他队伍及范例内核比对，忽略命名、注释和排版。相似只是人工复核的线索，并非证据。",
  ],
  leastShare: ["Show matches from", "最低相似度"],
  noMatches: ["No sources are that alike", "没有达到该相似度的代码"],
  resembles: ["Resembles", "相似对象"],
  shared: ["Shared", "相似度"],
  workedKernel: ["Worked kernel {name}", "范例内核 {name}"],
  compare: ["Compare", "对比"],

  retime: ["Re-time", "重新计时"],
  retimeTitle: ["Re-time the best entries", "对最佳提交重新计时"],
  retimeHelp: [
    "Each team's best entries run again in interleaved rounds on one card, and each entry's median counts.",
    "在同一块显卡上交错多轮重跑各队的最佳提交，取各自用时的中位数。",
  ],
  worker: ["Worker", "评测机"],
  noWorker: ["No worker with this device is online.", "没有配备该设备的评测机在线。"],
  entries: ["Entries for each team and problem", "每队每题的提交数"],
  rounds: ["Rounds", "轮数"],
  retimed: [
    "{done} of {total} runs done on {worker}.",
    "已在 {worker} 上完成 {done} / {total} 次。",
  ],
  retimeFailed: [
    "{count} {count|run|runs} gave no time. An entry that fails most of its rounds earns no speed points.",
    "有 {count} 次运行没有得到用时。多数轮次失败的提交不得速度分。",
  ],
  retimeReplaces: ["This drops the earlier re-timing.", "此前的重新计时将作废。"],
  finalise: ["Finalise", "确定成绩"],
  finaliseHelp: [
    "After this, no verdict, team or rule can change. A frozen board stays frozen until you reveal it.",
    "确定后，评测结果、队伍和规则都不能再更改。已封的榜单在揭榜前仍保持封榜。",
  ],
  withoutRetiming: ["Keep the first times, without re-timing", "不重新计时，沿用原用时"],
  withOutdated: ["Keep the outdated results, without a rejudge", "不重新评测，沿用旧版本的结果"],
  rejudgeOutdated: ["Rejudge the outdated ones", "重新评测旧版本的提交"],
  rejudgeOutdatedHelp: [
    "This judges {count} {count|submission|submissions} again. You see what would change before you apply it.",
    "将重新评测 {count} 个提交。应用前可以先查看变化。",
  ],
  outdatedReason: ["Outdated version", "版本已更新"],
  judgeErrors: [
    "{count} {count|submission|submissions} ended in a judge error. Rejudge before finalising, or they count for nothing.",
    "有 {count} 个提交因评测系统错误而结束。请先重新评测，否则这些提交不计成绩。",
  ],
  finalised: ["The results are final.", "成绩已确定。"],
  reveal: ["Reveal", "揭榜"],
  revealHelp: [
    "On the projector, each press of Space opens the lowest team's next cell. Everyone who watches the board sees it too.",
    "在投影模式下，每按一次空格键就揭晓当前最末队伍的下一格，所有观看榜单的人同步可见。",
  ],
  openProjector: ["Open the projector", "打开投影模式"],
  thaw: ["Unfreeze at once", "立即解除封榜"],
  thawHelp: [
    "Everyone sees the whole board. This cannot be undone.",
    "所有人都将看到完整榜单，且无法撤销。",
  ],
  thawed: ["The board is open to everyone.", "榜单已对所有人公开。"],
  exports: ["Exports", "导出"],
  exportsHelp: ["These are the jury's, and never frozen.", "以下为裁判视角，不受封榜影响。"],
  resultsCsv: ["Results (CSV)", "成绩（CSV）"],
  resultsJson: ["Results (JSON)", "成绩（JSON）"],
  sources: ["All sources (zip)", "全部源代码（zip）"],
  clicsScoreboard: ["CLICS scoreboard", "CLICS 榜单"],
  clicsFeed: ["CLICS event feed", "CLICS 事件流"],
});

/** What finalising waits for. */
export const obstacles = catalogue({
  end: ["The contest has not ended.", "比赛尚未结束。"],
  judgings: ["Some submissions are still being judged.", "还有提交正在评测。"],
  rejudges: ["A rejudge is open. Apply or cancel it.", "有未处理的重新评测，请应用或取消。"],
  held: [
    "A time under the physical floor waits for an admin.",
    "有低于物理下限的用时等待管理员审核。",
  ],
  outdated: [
    "Some submissions were judged by another version of their problem or of the judge.",
    "有些提交是按题目或评测系统的其他版本评测的。",
  ],
  retiming: ["The best entries have not all been re-timed.", "最佳提交尚未全部重新计时。"],
});

/** What a change of settings does at once. */
export const consequences = catalogue({
  lifts_freeze: [
    "The board is frozen. With this freeze time, everyone sees results that are now hidden.",
    "当前已封榜。改为这个封榜时间后，所有人都会看到目前隐藏的结果。",
  ],
  opens_contest: [
    "Everyone sees this private contest's problems, teams and results.",
    "所有人都会看到这场不公开比赛的题目、队伍和成绩。",
  ],
  drops_retiming: [
    "The finished re-timing is dropped, and must be run again.",
    "已完成的重新计时将作废，需要再做一次。",
  ],
  starts_now: [
    "That start has passed, so the contest starts at once and its problems are shown.",
    "该开始时间已过，比赛将立即开始并公布题目。",
  ],
  ends_now: [
    "That end has passed, so the contest ends at once.",
    "该结束时间已过，比赛将立即结束。",
  ],
});

/** Why an account gets no new password from an organiser. */
export const keptBecause = catalogue({
  not_made_here: ["This contest did not make it", "不是本场比赛创建的账号"],
  own_password: ["Its owner has set a password", "本人已自行设置密码"],
  used_elsewhere: ["It has a part beyond this contest", "该账号在本场比赛之外还有其他身份"],
  yourself: ["It is your own", "这是你自己的账号"],
});
