class Solution {
public:
    int countLeaning(TreeNode* root) {
        weigh(root);
        return leaning;
    }

private:
    int leaning = 0;

    long long weigh(TreeNode* node) {
        if (!node) return 0;
        long long left = weigh(node->left), right = weigh(node->right);
        leaning += left > right;
        return node->val + left + right;
    }
};
