// The room that puts responses in order. The reference is a ring with a list's number at each place.
module proof #(`PARAMETERS) (
  input wire clk, any_valid, last, taken, any_response, response_taken,
  input wire [LIST-1:0] list, responding, input wire [LEN-1:0] len, input wire [WIDTH-1:0] response
);
  localparam PLACES = 1 << BITS;
  wire rst, ready, offered, answers, answer_ends;
  wire [WIDTH-1:0] head;
  reg [PLACES-1:0] is_awaited = 0, has_arrived = 0, is_last = 0;
  reg [BITS:0] free = PLACES;
  reg [PLACES*LIST-1:0] lists = 0;
  reg [PLACES*WIDTH-1:0] beats = 0;
  reg [BITS-1:0] oldest = 0, next = 0, place, at;
  reg is_due;
  integer k;
  reset start (clk, rst);

  given #("a list's beats arrive in order, and only if they were asked for") rule (clk);
  always @* begin
    {is_due, place} = 0;
    for (k = PLACES - 1; k >= 0; k = k - 1) begin
      at = oldest + k;
      if (is_awaited[at] && lists[at*LIST +: LIST] == responding) {is_due, place} = {1'b1, at};
    end
  end
  wire valid = any_valid && list < LISTS, arrives = any_response && is_due;
  wire [BITS-1:0] wide_len = len;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .list_i(list), .len_i(wide_len),
    .valid_o(offered), .ready_i(taken), .response_valid_i(arrives), .response_list_i(responding),
    .response_last_i(is_last[place]), .response_i(response), .response_valid_o(answers),
    .response_ready_i(response_taken), .response_last_o(answer_ends), .response_o(head)
  );

  wire push = ready && last, pop = answers && response_taken;
  for (genvar p = 0; p < PLACES; p = p + 1) begin
    wire [BITS-1:0] beat = p - next;
    always @(posedge clk) if (!rst) begin
      if (push && beat <= len) {is_awaited[p], is_last[p], lists[p*LIST +: LIST]} <= {1'b1, beat == len, list};
      if (arrives && place == p) {is_awaited[p], has_arrived[p], beats[p*WIDTH +: WIDTH]} <= {2'b01, response};
      if (pop && oldest == p) has_arrived[p] <= 0;
    end
  end
  always @(posedge clk) if (!rst) begin
    if (push) next <= next + len + 1;
    if (pop) oldest <= oldest + 1;
    free <= free + pop - (push ? len + 1 : 0);
  end

  holds #("a request passes only when all of its response has room, and at once if all is free") passes (
    clk, rst, ready == (offered && taken) && (offered ? valid && free > len : !valid || free != PLACES)
  );
  holds #("responses leave whole, unchanged and in the order of their requests") ordered (
    clk, rst, answers == has_arrived[oldest]
      && (!answers || {answer_ends, head} == {is_last[oldest], beats[oldest*WIDTH +: WIDTH]})
  );
  happens #("a response overtakes an older one") overtakes (clk, rst, arrives && !has_arrived[oldest] && place != oldest);
  happens #("a response leaves") leaves (clk, rst, pop && |head);
endmodule
